#include "card.hpp"
#include "devices/cuda/census.hpp"

#include <CL/cl_ext.h>
#include <dlfcn.h>

namespace weft::test {
namespace {

void describe_machine(const char* cards, const char* version = "12080") {
  setenv("MOCK_CUDA_CARDS", cards, 1);
  setenv("MOCK_CUDA_VERSION", version, 1);
  unsetenv("CUDA_VISIBLE_DEVICES");
  use_mock_driver();
}

cl_uint gpu_count() {
  cl_uint count = 0;
  clGetDeviceIDs(platform(), CL_DEVICE_TYPE_GPU, 0, nullptr, &count);
  return count;
}

bool cuda_has_started() {
  return reinterpret_cast<bool (*)()>(dlsym(RTLD_DEFAULT, "mock_cuda_has_started"))();
}

std::string name_of(cl_device_id device) {
  return info<std::string>(clGetDeviceInfo, device, CL_DEVICE_NAME);
}

TEST(Discovery, CountsCardsWithoutStartingCuda) {
  IN_NEW_PROCESS({
    describe_machine("90,80");
    EXPECT_EQ(gpu_count(), 2U);
    EXPECT_FALSE(cuda_has_started());
    cl_device_id device = first_device(CL_DEVICE_TYPE_DEFAULT);
    EXPECT_EQ(name_of(device), "Mock sm_90");
    EXPECT_EQ(info<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV), 9U);
  });
}

TEST(Discovery, LeavesOutAnOldCard) {
  IN_NEW_PROCESS({
    describe_machine("61,86");
    EXPECT_EQ(gpu_count(), 1U);
    EXPECT_EQ(name_of(gpu()), "Mock sm_86");
  });
}

void expect_own_card(const char* variable, const char* rank, const char* name) {
  describe_machine("90,61,80,86");
  setenv("WEFT_DEVICES", "auto", 1);
  setenv("SLURM_LOCALID", "0", 1);
  setenv(variable, rank, 1);
  EXPECT_EQ(gpu_count(), 1U);
  EXPECT_EQ(name_of(first_device(CL_DEVICE_TYPE_DEFAULT)), name);
}

TEST(Discovery, GivesAnMpiRankItsOwnCard) {
  IN_NEW_PROCESS({ expect_own_card("OMPI_COMM_WORLD_LOCAL_RANK", "1", "Mock sm_80"); });
}

TEST(Discovery, DealsCardsRoundAgainToFurtherSlurmTasks) {
  IN_NEW_PROCESS({ expect_own_card("SLURM_LOCALID", "5", "Mock sm_86"); });
}

TEST(Discovery, ListsTheCpuQuietlyWithoutACard) {
  IN_NEW_PROCESS({
    describe_machine("");
    testing::internal::CaptureStderr();
    EXPECT_EQ(first_device(CL_DEVICE_TYPE_DEFAULT), first_device(CL_DEVICE_TYPE_CPU));
    EXPECT_EQ(gpu_count(), 0U);
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  });
}

TEST(Discovery, NamesTheDriverThatIsNeeded) {
  IN_NEW_PROCESS({
    describe_machine("90", "11040");
    setenv("WEFT_LOG", "1", 1);
    testing::internal::CaptureStderr();
    EXPECT_EQ(gpu_count(), 0U);
    const std::string log = testing::internal::GetCapturedStderr();
    EXPECT_NE(log.find("supports CUDA 11.4, and Weft needs one for CUDA 11.8"), log.npos) << log;
  });
}

TEST(Discovery, GivesEachMigInstanceItsOwnUuid) {
  IN_NEW_PROCESS({
    setenv("MOCK_CUDA_MIG", "1", 1);
    describe_machine("90,90");
    std::array<cl_device_id, 2> parts{};
    ASSERT_EQ(gpu_count(), 2U);
    check(clGetDeviceIDs(platform(), CL_DEVICE_TYPE_GPU, 2, parts.data(), nullptr));
    using Uuid = std::array<uint8_t, CL_UUID_SIZE_KHR>;
    EXPECT_NE(info<Uuid>(clGetDeviceInfo, parts[0], CL_DEVICE_UUID_KHR),
              info<Uuid>(clGetDeviceInfo, parts[1], CL_DEVICE_UUID_KHR));
  });
}

void expect_context_of_cpu(cl_device_type type) {
  const Context context(clCreateContextFromType(nullptr, type, nullptr, nullptr, Checked()));
  EXPECT_EQ(info<std::vector<cl_device_id>>(clGetContextInfo, context, CL_CONTEXT_DEVICES),
            std::vector{first_device(CL_DEVICE_TYPE_CPU)});
}

void break_driver() {
  setenv("MOCK_CUDA_START_ERROR", "999", 1);
  describe_machine("90");
}

TEST(BrokenDriver, LeavesTheCpuAsTheDefault) {
  IN_NEW_PROCESS({
    break_driver();
    expect_context_of_cpu(CL_DEVICE_TYPE_DEFAULT);
    EXPECT_EQ(gpu_count(), 0U);
  });
}

TEST(BrokenDriver, IsLeftOutOfAContextOfAllDevices) {
  IN_NEW_PROCESS({
    break_driver();
    expect_context_of_cpu(CL_DEVICE_TYPE_ALL);
  });
}

TEST(BrokenDriver, MakesACardThatWasListedUnavailable) {
  IN_NEW_PROCESS({
    break_driver();
    cl_device_id card = first_device(CL_DEVICE_TYPE_GPU);
    EXPECT_FALSE(info<cl_bool>(clGetDeviceInfo, card, CL_DEVICE_AVAILABLE));
    EXPECT_NE(name_of(card).find("CUDA error 999"), std::string::npos);
    for (cl_device_info query = CL_DEVICE_TYPE; query <= CL_DEVICE_PLATFORM; ++query)
      EXPECT_EQ(clGetDeviceInfo(card, query, 0, nullptr, nullptr), CL_SUCCESS) << query;
    cl_int code = CL_SUCCESS;
    clCreateContext(nullptr, 1, &card, nullptr, nullptr, &code);
    EXPECT_EQ(code, CL_DEVICE_NOT_AVAILABLE);
  });
}

TEST(Discovery, GivesTheCpuToAChildForkedAfterCudaStarted) {
  IN_NEW_PROCESS({
    const Session parent(gpu());
    check(clFinish(parent.queue));
    in_forked_child([] {
      EXPECT_EQ(gpu_count(), 0U);
      expect_context_of_cpu(CL_DEVICE_TYPE_DEFAULT);
    });
    EXPECT_EQ(parent.read(parent.filled(1, 7))[0], 7);
  });
}

TEST(Discovery, GivesTheCardToAChildForkedAfterItWasOnlyListed) {
  IN_NEW_PROCESS({
    cl_device_id card = gpu();
    in_forked_child([&] {
      const Session child(card);
      const auto data = child.filled(1, 0);
      const int seven = 7;
      check(clEnqueueFillBuffer(child.queue, data, &seven, 4, 0, 4, 0, nullptr, nullptr));
      EXPECT_EQ(child.read(data)[0], 7);
    });
  });
}

TEST(Discovery, ReadsVisibleDevicesAsCudaDoes) {
  const std::vector<cuda::Card> cards{{"GPU-aa1"}, {"GPU-aa2"}, {"GPU-b"}};
  const auto count = [&](const char* selection) { return cuda::count_visible(cards, selection); };
  EXPECT_EQ(count(nullptr), 3U);
  EXPECT_EQ(count(""), 0U);
  EXPECT_EQ(count("2,0"), 2U);
  EXPECT_EQ(count("0,2,-1,1"), 2U);
  EXPECT_EQ(count("3,0"), 0U);
  EXPECT_EQ(count("GPU-b,GPU-aa2"), 2U);
  for (const char* unclear : {"GPU-aa", "MIG-1", "0,0", "1x", "0,GPU-b"})
    EXPECT_EQ(count(unclear), std::nullopt) << unclear;
}

} // namespace
} // namespace weft::test
