// The functions that each back end implements. Everything else is OpenCL C on top of them.
#pragma once

#define PURE __attribute__((const))
#define CONVERGENT __attribute__((convergent))

// In a lowered kernel, `dimension` is the constant 0, 1 or 2.
PURE size_t __weft_global_id(uint dimension);
PURE size_t __weft_local_id(uint dimension);
PURE size_t __weft_group_id(uint dimension);
PURE size_t __weft_global_offset(uint dimension);
PURE size_t __weft_global_size(uint dimension);
PURE size_t __weft_local_size(uint dimension);
PURE size_t __weft_enqueued_local_size(uint dimension);
PURE size_t __weft_num_groups(uint dimension);
PURE uint __weft_work_dim(void);

// Barriers order both local and global memory. Only the checker looks at the flags.
#define EVERY_FENCE (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
CONVERGENT void __weft_barrier(uint flags);

// A sub-group is a run of Target::sub_group_size consecutive linear local ids, 32 at most.
PURE uint __weft_max_sub_group_size(void);
PURE uint __weft_sub_group_local_id(void);
CONVERGENT void __weft_sub_group_barrier(uint flags);
// One bit for each work-item of the sub-group that is here and whose predicate is not zero.
CONVERGENT uint __weft_sub_group_ballot(int predicate);
// The value of the work-item `lane`; arbitrary, but harmless, if that one is not here.
CONVERGENT uint __weft_sub_group_shuffle(uint value, uint lane);

PURE int __weft_is_local(const generic void* pointer);
PURE int __weft_is_private(const generic void* pointer);

PURE global void* __weft_program_variables(void);
PURE global void* __weft_printf_buffer(void);
