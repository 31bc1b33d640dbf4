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
