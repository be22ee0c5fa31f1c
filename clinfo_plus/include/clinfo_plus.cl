/* clinfo_plus.cl: four primitives, each by the method that was proved best on the device.

   Include this file, or put it before your source, and build with the options from
   `clinfo-plus export options --minimal`. Without them, or with -DCLP_PORTABLE, it uses portable
   OpenCL C 1.2. If they name an instruction that is not safe on the chip, it does the same, or else
   the build fails.

   float  clp_atomic_add_float(volatile global float *p, float x)      returns the old value
   double clp_atomic_add_double(volatile global double *p, double x)   if CLP_ATOMIC_ADD_DOUBLE
   int    clp_dot4(char4 a, char4 b, int sum)
   float  clp_group_sum(float x, local float *scratch)
   double clp_group_sum_double(double x, local double *scratch)        if CLP_GROUP_SUM_DOUBLE

   Copyright (c) 2026 The clinfo-plus authors. MIT licence. */

#ifndef CLINFO_PLUS_CL
#define CLINFO_PLUS_CL

/* Even local names start with clp_, so that no macro of a program's can clash with them. */

/* A function that is not called must leave nothing behind: a compiler may crash on atomics. */
#if __OPENCL_C_VERSION__ >= 120
#define CLP_FUNCTION static inline
#elif defined(cl_clang_storage_class_specifiers)
#pragma OPENCL EXTENSION cl_clang_storage_class_specifiers : enable
#define CLP_FUNCTION static inline
#else
#define CLP_FUNCTION
#endif

/* ---- Which method -----------------------------------------------------------------------------
   The standard's built-ins may need a -cl-std. If the program's language is older than that, a
   primitive takes its fallback: the best method in OpenCL C 1.2. The method that it ends up with
   defines CLP_<PRIMITIVE>_BY_<METHOD>. */

#if defined(CLINFO_PLUS_PRIMITIVES_OPTIONS_CL_STD_CL3_0)
#define CLP_LANGUAGE 300
#elif defined(CLINFO_PLUS_PRIMITIVES_OPTIONS)
#define CLP_LANGUAGE 200
#else
#define CLP_LANGUAGE 120
#endif

#define CLP_NAMES(key) (CLINFO_PLUS_PRIMITIVES_##key)
#define CLP_BUILT_IN(key) (CLP_NAMES(key##_STANDARD) || CLP_NAMES(key##_SUB_GROUPS))
#ifdef CLP_PORTABLE
#define CLP_USES(primitive, method) 0
#else
#define CLP_USES(primitive, method)                                                            \
    (__OPENCL_C_VERSION__ >= CLP_LANGUAGE || !CLP_BUILT_IN(primitive##_METHOD)                 \
         ? CLP_NAMES(primitive##_METHOD_##method)                                              \
         : CLP_NAMES(primitive##_FALLBACK_##method) &&                                         \
               (__OPENCL_C_VERSION__ >= 120 || !CLP_BUILT_IN(primitive##_FALLBACK)))
#endif

/* ---- What the chip has ------------------------------------------------------------------------
   A compiler may accept an instruction that the chip lacks, so the options alone never select
   one. */

/* NVIDIA's assembler fails the build if the chip is too old for an instruction. */
#if defined(__NVPTX__) || defined(__NV_CL_C_VERSION) || defined(cl_nv_pragma_unroll)
#define CLP_HAS_PTX
#endif

#ifdef __AMDGCN__
/* Clang 15 claims both for RDNA 3, and crashes on the older one. */
#if __has_builtin(__builtin_amdgcn_sudot4)
#define CLP_HAS_SUDOT4
#elif __has_builtin(__builtin_amdgcn_sdot4)
#define CLP_HAS_SDOT4
#endif
/* A buffer in the host's memory can be fine-grained. There, the float atomics of CDNA 2 and RDNA 3
   are silently lost. LLVM knows them to work only on these chips, and has no macro for that.
   On RDNA 4 they also need the scope of the whole device, which Clang 19 does not give them. */
#if defined(__gfx942__) || defined(__gfx950__) || (defined(__GFX12__) && __clang_major__ >= 20)
#if __has_builtin(__builtin_amdgcn_global_atomic_fadd_f32)
#define CLP_HAS_AMDGCN_ADD_FLOAT
#endif
#if __has_builtin(__builtin_amdgcn_global_atomic_fadd_f64)
#define CLP_HAS_AMDGCN_ADD_DOUBLE
#endif
#endif
#endif

/* Of Intel's devices, only GPUs list the first extension, and from Ice Lake on they list both.
   Ice Lake's generation still lacks dp4a, and there the compiler fails the build. */
#if defined(cl_intel_driver_diagnostics) && defined(cl_intel_subgroup_local_block_io)
#define CLP_HAS_INTEL_DP4A
/* The float atomic came with Xe-HP, as did these extensions, yet the compiler emits it for any
   chip. cl_ext_float_atomics proves nothing: older chips list it, and emulate it. */
#if defined(cl_intel_create_buffer_with_properties) || defined(cl_intel_dot_accumulate)
#define CLP_HAS_INTEL_ADD_FLOAT
#endif
#endif

/* Intel's CPU runtime does not define __x86_64__, but it alone has this extension. */
#if defined(__x86_64__) || defined(__aarch64__) || defined(cl_intel_vec_len_hint)
#define CLP_ON_CPU
#endif

#if defined(cl_khr_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#elif defined(cl_amd_fp64)
#pragma OPENCL EXTENSION cl_amd_fp64 : enable
#endif

/* ---- Atomic addition --------------------------------------------------------------------------
   Additions are atomic and unordered. A GPU's own instruction may flush denormal floats to zero.
   The portable loop starts from a plain load. That is only a guess, which the exchange checks. */

/* Current Clang gives AMD's chips their own instruction for the standard's function too. */
#if !defined(__AMDGCN__) || defined(CLP_HAS_AMDGCN_ADD_FLOAT)
#define CLP_HAS_STANDARD_ADD
#endif

#if CLP_USES(ATOMIC_ADD_FLOAT, INTEL) && defined(CLP_HAS_INTEL_ADD_FLOAT)
float __builtin_IB_atomic_add_global_f32(global float *, float);
#endif

CLP_FUNCTION float clp_atomic_add_float(volatile global float *clp_p, float clp_x)
{
#if CLP_USES(ATOMIC_ADD_FLOAT, PTX) && defined(CLP_HAS_PTX)
#define CLP_ATOMIC_ADD_FLOAT_BY_PTX 1
    float clp_old;
    __asm__ __volatile__("atom.global.add.f32 %0, [%1], %2;"
                         : "=f"(clp_old) : "l"(clp_p), "f"(clp_x) : "memory");
    return clp_old;
#elif CLP_USES(ATOMIC_ADD_FLOAT, AMDGCN) && defined(CLP_HAS_AMDGCN_ADD_FLOAT)
#define CLP_ATOMIC_ADD_FLOAT_BY_AMDGCN 1
    return __builtin_amdgcn_global_atomic_fadd_f32((global float *)clp_p, clp_x);
#elif CLP_USES(ATOMIC_ADD_FLOAT, INTEL) && defined(CLP_HAS_INTEL_ADD_FLOAT)
#define CLP_ATOMIC_ADD_FLOAT_BY_INTEL 1
    return __builtin_IB_atomic_add_global_f32((global float *)clp_p, clp_x);
#elif CLP_USES(ATOMIC_ADD_FLOAT, STANDARD) && defined(CLP_HAS_STANDARD_ADD)
#define CLP_ATOMIC_ADD_FLOAT_BY_STANDARD 1
    return atomic_fetch_add_explicit((volatile global atomic_float *)clp_p, clp_x,
                                     memory_order_relaxed, memory_scope_device);
#else
#define CLP_ATOMIC_ADD_FLOAT_BY_PORTABLE 1
    /* Mesa's Zink makes invalid code unless an integer operation comes between the sum and the
       exchange. Intel's CPU runtime, which alone has this extension, would lose 5% by it. */
#ifdef cl_intel_vec_len_hint
    uint clp_guess, clp_zero = 0;
#else
    uint clp_guess, clp_zero = get_work_dim() >> 2;
#endif
    uint clp_seen = *(volatile global uint *)clp_p;
    do {
        clp_guess = clp_seen;
        clp_seen = atomic_cmpxchg((volatile global uint *)clp_p, clp_guess,
                                  as_uint(as_float(clp_guess) + clp_x) | clp_zero);
    } while (clp_seen != clp_guess);
    return as_float(clp_seen);
#endif
}

#if defined(cl_khr_fp64) && defined(cl_khr_int64_base_atomics) && \
    (!defined(CLINFO_PLUS_ATOMICS_INT64) || CLINFO_PLUS_ATOMICS_INT64)
#define CLP_ATOMIC_ADD_DOUBLE 1
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

CLP_FUNCTION double clp_atomic_add_double(volatile global double *clp_p, double clp_x)
{
#if CLP_USES(ATOMIC_ADD_DOUBLE, PTX) && defined(CLP_HAS_PTX)
#define CLP_ATOMIC_ADD_DOUBLE_BY_PTX 1
    double clp_old;
    __asm__ __volatile__("atom.global.add.f64 %0, [%1], %2;"
                         : "=d"(clp_old) : "l"(clp_p), "d"(clp_x) : "memory");
    return clp_old;
#elif CLP_USES(ATOMIC_ADD_DOUBLE, AMDGCN) && defined(CLP_HAS_AMDGCN_ADD_DOUBLE)
#define CLP_ATOMIC_ADD_DOUBLE_BY_AMDGCN 1
    return __builtin_amdgcn_global_atomic_fadd_f64((global double *)clp_p, clp_x);
#elif CLP_USES(ATOMIC_ADD_DOUBLE, STANDARD) && defined(CLP_HAS_STANDARD_ADD)
#define CLP_ATOMIC_ADD_DOUBLE_BY_STANDARD 1
    return atomic_fetch_add_explicit((volatile global atomic_double *)clp_p, clp_x,
                                     memory_order_relaxed, memory_scope_device);
#else
#define CLP_ATOMIC_ADD_DOUBLE_BY_PORTABLE 1
    ulong clp_guess;
    ulong clp_seen = *(volatile global ulong *)clp_p;
    do {
        clp_guess = clp_seen;
        clp_seen = atom_cmpxchg((volatile global ulong *)clp_p, clp_guess,
                                as_ulong(as_double(clp_guess) + clp_x));
    } while (clp_seen != clp_guess);
    return as_double(clp_seen);
#endif
}
#endif

/* ---- sum + the dot product of a and b, which wraps around on overflow ------------------------ */

#if CLP_USES(DOT4, INTEL) && defined(CLP_HAS_INTEL_DP4A)
/* Current compilers need the last argument, which asks for saturation. Older ones ignore it. */
int __builtin_IB_dp4a_ss(int, int, int, bool);
#endif

CLP_FUNCTION int clp_dot4(char4 clp_a, char4 clp_b, int clp_sum)
{
#if CLP_USES(DOT4, PTX) && defined(CLP_HAS_PTX)
#define CLP_DOT4_BY_PTX 1
    __asm__("dp4a.s32.s32 %0, %1, %2, %0;"
            : "+r"(clp_sum) : "r"(as_int(clp_a)), "r"(as_int(clp_b)));
    return clp_sum;
#elif CLP_USES(DOT4, AMDGCN) && defined(CLP_HAS_SDOT4)
#define CLP_DOT4_BY_AMDGCN 1
    return __builtin_amdgcn_sdot4(as_int(clp_a), as_int(clp_b), clp_sum, false);
#elif CLP_USES(DOT4, AMDGCN_GFX11) && defined(CLP_HAS_SUDOT4)
#define CLP_DOT4_BY_AMDGCN_GFX11 1
    return __builtin_amdgcn_sudot4(true, as_int(clp_a), true, as_int(clp_b), clp_sum, false);
#elif CLP_USES(DOT4, INTEL) && defined(CLP_HAS_INTEL_DP4A)
#define CLP_DOT4_BY_INTEL 1
    return __builtin_IB_dp4a_ss(clp_sum, as_int(clp_a), as_int(clp_b), false);
#elif CLP_USES(DOT4, STANDARD)
#define CLP_DOT4_BY_STANDARD 1
    return as_int(as_uint(clp_sum) + as_uint(dot(clp_a, clp_b)));
#else
#define CLP_DOT4_BY_PORTABLE 1
    /* NVIDIA's compiler turns this form into one instruction. With int4 it is ten times slower. */
    return as_int(as_uint(clp_sum) + as_uint(clp_a.s0 * clp_b.s0 + clp_a.s1 * clp_b.s1 +
                                             clp_a.s2 * clp_b.s2 + clp_a.s3 * clp_b.s3));
#endif
}

/* ---- The sum of x over the work-group ---------------------------------------------------------
   Every work-item must call it, and each gets the same sum. `scratch` has an element for each
   work-item. It must not be in use at the call, and is free again at the return.

   The order of the additions depends on the method. None loses accuracy by adding a long run one
   by one. None has a barrier under a condition, which PoCL 3.1 can compile wrongly.
   Each method is a CLP_SUM for the type T. It returns the sum, or leaves it in scratch[0]. */

#define CLP_BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define CLP_FOUR(at, step)                        \
    ((clp_scratch[at] + clp_scratch[at + step]) + \
     (clp_scratch[at + 2 * step] + clp_scratch[at + 3 * step]))
#define CLP_EIGHT(at) (CLP_FOUR(at, 1) + CLP_FOUR(at + 4, 1))
#define CLP_COLUMN(T, first, step, end) clp_column_##T(clp_scratch, first, step, end)

/* Replaces `word` by that of the lane whose number differs in the bit `apart`. */
#if CLP_USES(GROUP_SUM, PTX) && defined(CLP_HAS_PTX)
#define CLP_GROUP_SUM_BY_PTX 1
#define CLP_SWAP(word, apart) \
    __asm__ __volatile__("shfl.sync.bfly.b32 %0, %0, " #apart ", 31, -1;" : "+r"(word));
#elif CLP_USES(GROUP_SUM, AMDGCN) && defined(__AMDGCN__)
#define CLP_GROUP_SUM_BY_AMDGCN 1
#define CLP_SWAP(word, apart) word = __builtin_amdgcn_ds_swizzle(word, apart << 10 | 31);
#endif

#if defined(CLP_SWAP)
#define CLP_ADD_float(apart)                                                                   \
    {                                                                                          \
        int clp_word = as_int(clp_x);                                                          \
        CLP_SWAP(clp_word, apart)                                                              \
        clp_x += as_float(clp_word);                                                           \
    }
#define CLP_ADD_double(apart)                                                                  \
    {                                                                                          \
        int clp_low = as_int2(clp_x).s0, clp_high = as_int2(clp_x).s1;                         \
        CLP_SWAP(clp_low, apart) CLP_SWAP(clp_high, apart)                                     \
        clp_x += as_double((int2)(clp_low, clp_high));                                         \
    }
/* The first 32 lanes each add a column, and then exchange their sums in registers. */
#define CLP_SUM(T)                                                                             \
    clp_scratch[clp_id] = clp_x;                                                               \
    CLP_BARRIER;                                                                               \
    if (clp_size >= 32 && clp_id < 32) {                                                       \
        clp_x = CLP_COLUMN(T, clp_id, 32, clp_size);                                           \
        CLP_ADD_##T(16) CLP_ADD_##T(8) CLP_ADD_##T(4) CLP_ADD_##T(2) CLP_ADD_##T(1)            \
    } else if (clp_id == 0) {                                                                  \
        clp_x = CLP_COLUMN(T, 0, 1, clp_size);                                                 \
    }                                                                                          \
    if (clp_id == 0)                                                                           \
        clp_scratch[0] = clp_x;

#elif CLP_USES(GROUP_SUM, SUB_GROUPS)
#define CLP_GROUP_SUM_BY_SUB_GROUPS 1
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
/* On a CPU, a narrow group can have thousands of sub-groups of one work-item. */
#ifdef CLP_ON_CPU
#define CLP_ADD_SUB_GROUPS(T, lane, width)                                                     \
    clp_x = -(T)0;                                                                             \
    for (uint clp_at = 0; clp_at < clp_count; clp_at += 128 * width)                           \
        clp_x += CLP_COLUMN(T, clp_at + lane, width, min(clp_at + 128 * width, clp_count));
#else
#define CLP_ADD_SUB_GROUPS(T, lane, width) clp_x = CLP_COLUMN(T, lane, width, clp_count);
#endif
/* Only the first sub-group has a second sum to make. All join in, as PoCL needs barriers for it. */
#define CLP_SUM(T)                                                                             \
    clp_x = sub_group_reduce_add(clp_x);                                                       \
    if (get_sub_group_local_id() == 0)                                                         \
        clp_scratch[get_sub_group_id()] = clp_x;                                               \
    CLP_BARRIER;                                                                               \
    uint clp_count = get_sub_group_id() == 0 ? get_num_sub_groups() : 0;                       \
    CLP_ADD_SUB_GROUPS(T, get_sub_group_local_id(), get_sub_group_size())                      \
    clp_x = sub_group_reduce_add(clp_x);                                                       \
    if (clp_count && get_sub_group_local_id() == 0)                                            \
        clp_scratch[0] = clp_x;

#elif CLP_USES(GROUP_SUM, STANDARD)
#define CLP_GROUP_SUM_BY_STANDARD 1
#if defined(CLP_ON_CPU) && defined(cl_khr_fp64)
/* A CPU's driver may add one by one, depending on the kernel and the shape of its group. So floats
   are added as doubles. A double is split in two: a high part, with so few bits that its sum is
   exact in any order, and a small remainder. */
#define CLP_SUM(T) CLP_SUM_##T
#define CLP_SUM_float return (float)work_group_reduce_add((double)clp_x);
#define CLP_SUM_double                                                                         \
    double clp_big = work_group_reduce_max(fabs(clp_x)) * 0x1p20f;                             \
    double clp_high = isfinite(clp_big + clp_big) ? clp_x + clp_big - clp_big : 0;             \
    return work_group_reduce_add(clp_high) + work_group_reduce_add(clp_x - clp_high);
#else
#define CLP_SUM(T) return work_group_reduce_add(clp_x);
#endif

#elif CLP_USES(GROUP_SUM, SERIAL)
#define CLP_GROUP_SUM_BY_SERIAL 1
/* On a CPU, each barrier costs a pass over the whole group. */
#define CLP_SUM(T)                                                                             \
    clp_scratch[clp_id] = clp_x;                                                               \
    CLP_BARRIER;                                                                               \
    if (clp_id == 0) {                                                                         \
        uint clp_whole = clp_size / 8 * 8;                                                     \
        clp_x = CLP_COLUMN(T, clp_whole, 1, clp_size);                                         \
        for (uint clp_first = 0; clp_first < clp_whole; clp_first += 256) {                    \
            T clp_part = -(T)0;                                                                \
            uint clp_end = min(clp_first + 256, clp_whole);                                    \
            for (uint clp_at = clp_first; clp_at < clp_end; clp_at += 8)                       \
                clp_part += CLP_EIGHT(clp_at);                                                 \
            clp_x += clp_part;                                                                 \
        }                                                                                      \
        clp_scratch[0] = clp_x;                                                                \
    }

#else
#define CLP_GROUP_SUM_BY_PORTABLE 1
/* A few work-items each add a column, and then the first adds those sums. A tree would need a
   barrier for each halving. On x86-64 and Arm, the first adds the columns too, saving one. */
#if defined(__x86_64__) || defined(__aarch64__)
#define CLP_ADD_COLUMNS(T)                                                                     \
    for (uint clp_at = 0; clp_id == 0 && clp_at < clp_columns; clp_at++)                       \
        clp_scratch[clp_at] = CLP_COLUMN(T, clp_at, clp_columns, clp_size);
#else
#define CLP_ADD_COLUMNS(T)                                                                     \
    if (clp_id < clp_columns)                                                                  \
        clp_scratch[clp_id] = CLP_COLUMN(T, clp_id, clp_columns, clp_size);                    \
    CLP_BARRIER;
#endif
#define CLP_SUM(T)                                                                             \
    uint clp_columns = clp_size > 128 ? 32 : clp_size > 16 ? 8 : 0;                            \
    clp_scratch[clp_id] = clp_x;                                                               \
    CLP_BARRIER;                                                                               \
    CLP_ADD_COLUMNS(T)                                                                         \
    if (clp_id == 0)                                                                           \
        clp_scratch[0] = CLP_COLUMN(T, 0, 1, clp_columns ? clp_columns : clp_size);
#endif

#define CLP_DEFINE_GROUP_SUM(name, T)                                                          \
    CLP_FUNCTION T clp_column_##T(local T *clp_scratch, uint clp_at, uint clp_step,            \
                                  uint clp_end)                                                \
    {                                                                                          \
        T clp_sum = -(T)0;                                                                     \
        for (; clp_at + 3 * clp_step < clp_end; clp_at += 4 * clp_step)                        \
            clp_sum += CLP_FOUR(clp_at, clp_step);                                             \
        for (; clp_at < clp_end; clp_at += clp_step)                                           \
            clp_sum += clp_scratch[clp_at];                                                    \
        return clp_sum;                                                                        \
    }                                                                                          \
                                                                                               \
    CLP_FUNCTION T name(T clp_x, local T *clp_scratch)                                         \
    {                                                                                          \
        uint clp_size = get_local_size(0) * get_local_size(1) * get_local_size(2);             \
        uint clp_id = get_local_id(2) * get_local_size(1) + get_local_id(1);                   \
        clp_id = clp_id * get_local_size(0) + get_local_id(0);                                 \
        CLP_SUM(T)                                                                             \
        CLP_BARRIER;                                                                           \
        clp_x = clp_scratch[0];                                                                \
        CLP_BARRIER;                                                                           \
        return clp_x;                                                                          \
    }

CLP_DEFINE_GROUP_SUM(clp_group_sum, float)

#if (defined(cl_khr_fp64) || defined(cl_amd_fp64)) &&                                          \
    (!defined(CLINFO_PLUS_FP64_SUPPORTED) || CLINFO_PLUS_FP64_SUPPORTED)
#define CLP_GROUP_SUM_DOUBLE 1
CLP_DEFINE_GROUP_SUM(clp_group_sum_double, double)
#endif

#endif
