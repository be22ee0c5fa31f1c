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
   A compiler may accept an instruction that the chip lacks, so the options alone never select one. */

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

CLP_FUNCTION float clp_atomic_add_float(volatile global float *p, float x)
{
#if CLP_USES(ATOMIC_ADD_FLOAT, PTX) && defined(CLP_HAS_PTX)
#define CLP_ATOMIC_ADD_FLOAT_BY_PTX 1
    float old;
    __asm__ __volatile__("atom.global.add.f32 %0, [%1], %2;"
                         : "=f"(old) : "l"(p), "f"(x) : "memory");
    return old;
#elif CLP_USES(ATOMIC_ADD_FLOAT, AMDGCN) && defined(CLP_HAS_AMDGCN_ADD_FLOAT)
#define CLP_ATOMIC_ADD_FLOAT_BY_AMDGCN 1
    return __builtin_amdgcn_global_atomic_fadd_f32((global float *)p, x);
#elif CLP_USES(ATOMIC_ADD_FLOAT, INTEL) && defined(CLP_HAS_INTEL_ADD_FLOAT)
#define CLP_ATOMIC_ADD_FLOAT_BY_INTEL 1
    return __builtin_IB_atomic_add_global_f32((global float *)p, x);
#elif CLP_USES(ATOMIC_ADD_FLOAT, STANDARD) && defined(CLP_HAS_STANDARD_ADD)
#define CLP_ATOMIC_ADD_FLOAT_BY_STANDARD 1
    return atomic_fetch_add_explicit((volatile global atomic_float *)p, x, memory_order_relaxed,
                                     memory_scope_device);
#else
#define CLP_ATOMIC_ADD_FLOAT_BY_PORTABLE 1
    /* Mesa's Zink makes invalid code unless an integer operation comes between the sum and the
       exchange. */
    uint guess, zero = get_work_dim() >> 2;
    uint seen = *(volatile global uint *)p;
    do {
        guess = seen;
        seen = atomic_cmpxchg((volatile global uint *)p, guess,
                              as_uint(as_float(guess) + x) | zero);
    } while (seen != guess);
    return as_float(seen);
#endif
}

#if defined(cl_khr_fp64) && defined(cl_khr_int64_base_atomics) && \
    (!defined(CLINFO_PLUS_ATOMICS_INT64) || CLINFO_PLUS_ATOMICS_INT64)
#define CLP_ATOMIC_ADD_DOUBLE 1
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

CLP_FUNCTION double clp_atomic_add_double(volatile global double *p, double x)
{
#if CLP_USES(ATOMIC_ADD_DOUBLE, PTX) && defined(CLP_HAS_PTX)
#define CLP_ATOMIC_ADD_DOUBLE_BY_PTX 1
    double old;
    __asm__ __volatile__("atom.global.add.f64 %0, [%1], %2;"
                         : "=d"(old) : "l"(p), "d"(x) : "memory");
    return old;
#elif CLP_USES(ATOMIC_ADD_DOUBLE, AMDGCN) && defined(CLP_HAS_AMDGCN_ADD_DOUBLE)
#define CLP_ATOMIC_ADD_DOUBLE_BY_AMDGCN 1
    return __builtin_amdgcn_global_atomic_fadd_f64((global double *)p, x);
#elif CLP_USES(ATOMIC_ADD_DOUBLE, STANDARD) && defined(CLP_HAS_STANDARD_ADD)
#define CLP_ATOMIC_ADD_DOUBLE_BY_STANDARD 1
    return atomic_fetch_add_explicit((volatile global atomic_double *)p, x, memory_order_relaxed,
                                     memory_scope_device);
#else
#define CLP_ATOMIC_ADD_DOUBLE_BY_PORTABLE 1
    ulong guess;
    ulong seen = *(volatile global ulong *)p;
    do {
        guess = seen;
        seen = atom_cmpxchg((volatile global ulong *)p, guess, as_ulong(as_double(guess) + x));
    } while (seen != guess);
    return as_double(seen);
#endif
}
#endif

/* ---- sum + the dot product of a and b, which wraps around on overflow ------------------------ */

#if CLP_USES(DOT4, INTEL) && defined(CLP_HAS_INTEL_DP4A)
/* Current compilers need the last argument, which asks for saturation. Older ones ignore it. */
int __builtin_IB_dp4a_ss(int, int, int, bool);
#endif

CLP_FUNCTION int clp_dot4(char4 a, char4 b, int sum)
{
#if CLP_USES(DOT4, PTX) && defined(CLP_HAS_PTX)
#define CLP_DOT4_BY_PTX 1
    __asm__("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(as_int(a)), "r"(as_int(b)));
    return sum;
#elif CLP_USES(DOT4, AMDGCN) && defined(CLP_HAS_SDOT4)
#define CLP_DOT4_BY_AMDGCN 1
    return __builtin_amdgcn_sdot4(as_int(a), as_int(b), sum, false);
#elif CLP_USES(DOT4, AMDGCN_GFX11) && defined(CLP_HAS_SUDOT4)
#define CLP_DOT4_BY_AMDGCN_GFX11 1
    return __builtin_amdgcn_sudot4(true, as_int(a), true, as_int(b), sum, false);
#elif CLP_USES(DOT4, INTEL) && defined(CLP_HAS_INTEL_DP4A)
#define CLP_DOT4_BY_INTEL 1
    return __builtin_IB_dp4a_ss(sum, as_int(a), as_int(b), false);
#elif CLP_USES(DOT4, STANDARD)
#define CLP_DOT4_BY_STANDARD 1
    return as_int(as_uint(sum) + as_uint(dot(a, b)));
#else
#define CLP_DOT4_BY_PORTABLE 1
    /* NVIDIA's compiler turns this form into one instruction. With int4 it is ten times slower. */
    return as_int(as_uint(sum) + as_uint(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w));
#endif
}

/* ---- The sum of x over the work-group ---------------------------------------------------------
   Every work-item must call it, and each gets the same sum. `scratch` has an element for each
   work-item. It must not be in use at the call, and is free again at the return.

   The order of the additions depends on the method. None adds a long run one by one, which would
   lose accuracy. None has a barrier under a condition, which PoCL 3.1 can compile wrongly.
   Each method is a CLP_SUM for the type T. It leaves the sum in scratch[0], unless it has its own
   CLP_READ_SUM. */

#define CLP_BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define CLP_FOUR(at, step) \
    ((scratch[at] + scratch[at + step]) + (scratch[at + 2 * step] + scratch[at + 3 * step]))
#define CLP_EIGHT(at) (CLP_FOUR(at, 1) + CLP_FOUR(at + 4, 1))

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
#define CLP_ADD_float(apart)                          \
    {                                                 \
        int word = as_int(x);                         \
        CLP_SWAP(word, apart)                         \
        x += as_float(word);                          \
    }
#define CLP_ADD_double(apart)                         \
    {                                                 \
        int low = as_int2(x).x, high = as_int2(x).y;  \
        CLP_SWAP(low, apart) CLP_SWAP(high, apart)    \
        x += as_double((int2)(low, high));            \
    }
/* The first 32 lanes each add a column, and then exchange their sums in registers. */
#define CLP_SUM(T)                                                                             \
    scratch[id] = x;                                                                           \
    CLP_BARRIER;                                                                               \
    if (size >= 32 && id < 32) {                                                               \
        x = clp_column_##T(scratch, id, 32, size);                                             \
        CLP_ADD_##T(16) CLP_ADD_##T(8) CLP_ADD_##T(4) CLP_ADD_##T(2) CLP_ADD_##T(1)            \
    } else if (id == 0) {                                                                      \
        x = clp_column_##T(scratch, 0, 1, size);                                               \
    }                                                                                          \
    if (id == 0)                                                                               \
        scratch[0] = x;

#elif CLP_USES(GROUP_SUM, SUB_GROUPS)
#define CLP_GROUP_SUM_BY_SUB_GROUPS 1
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#define CLP_SUM(T)                                                                             \
    x = sub_group_reduce_add(x);                                                               \
    if (get_sub_group_local_id() == 0)                                                         \
        scratch[get_sub_group_id()] = x;                                                       \
    CLP_BARRIER;                                                                               \
    if (get_sub_group_id() == 0) {                                                             \
        x = sub_group_reduce_add(clp_column_##T(scratch, get_sub_group_local_id(),             \
                                                get_sub_group_size(), get_num_sub_groups()));  \
        if (get_sub_group_local_id() == 0)                                                     \
            scratch[0] = x;                                                                    \
    }

#elif CLP_USES(GROUP_SUM, STANDARD)
#define CLP_GROUP_SUM_BY_STANDARD 1
/* A CPU's driver adds the vectors one by one, so a large group is taken in parts. */
#define CLP_SUM(T)                                                                             \
    T sum = work_group_reduce_add(id < 1024 ? x : 0);                                          \
    for (uint first = 1024; first < size; first += 1024)                                       \
        sum += work_group_reduce_add(id - first < 1024 ? x : 0);                               \
    return sum;

#elif CLP_USES(GROUP_SUM, SERIAL)
#define CLP_GROUP_SUM_BY_SERIAL 1
/* On a CPU, each barrier costs a pass over the whole group. */
#define CLP_SUM(T)                                                                             \
    scratch[id] = x;                                                                           \
    CLP_BARRIER;                                                                               \
    if (id == 0) {                                                                             \
        uint whole = size / 8 * 8;                                                             \
        x = clp_column_##T(scratch, whole, 1, size);                                           \
        for (uint first = 0; first < whole; first += 256) {                                    \
            T part = -(T)0;                                                                    \
            for (uint at = first; at < min(first + 256, whole); at += 8)                       \
                part += CLP_EIGHT(at);                                                         \
            x += part;                                                                         \
        }                                                                                      \
        scratch[0] = x;                                                                        \
    }

#else
#define CLP_GROUP_SUM_BY_PORTABLE 1
/* A few work-items each add a column, and then all add those sums. A tree would need a barrier for
   each halving. */
#define CLP_SUM(T)                                                                             \
    uint columns = size > 128 ? 16 : 8;                                                        \
    scratch[id] = x;                                                                           \
    CLP_BARRIER;                                                                               \
    if (size > 16 && id < columns)                                                             \
        scratch[id] = clp_column_##T(scratch, id, columns, size);                              \
    if (size <= 16 && id == 0)                                                                 \
        scratch[0] = clp_column_##T(scratch, 0, 1, size);
#define CLP_READ_SUM                                                                           \
    x = size > 16 ? CLP_EIGHT(0) : scratch[0];                                                 \
    if (size > 128)                                                                            \
        x += CLP_EIGHT(8);
#endif

#ifndef CLP_READ_SUM
#define CLP_READ_SUM x = scratch[0];
#endif

#define CLP_DEFINE_GROUP_SUM(name, T)                                                          \
    CLP_FUNCTION T clp_column_##T(local T *scratch, uint at, uint step, uint end)              \
    {                                                                                          \
        T sum = -(T)0;                                                                         \
        for (; at + 3 * step < end; at += 4 * step)                                            \
            sum += CLP_FOUR(at, step);                                                         \
        for (; at < end; at += step)                                                           \
            sum += scratch[at];                                                                \
        return sum;                                                                            \
    }                                                                                          \
                                                                                               \
    CLP_FUNCTION T name(T x, local T *scratch)                                                 \
    {                                                                                          \
        uint size = get_local_size(0) * get_local_size(1) * get_local_size(2);                 \
        uint id = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + \
                  get_local_id(0);                                                             \
        CLP_SUM(T)                                                                             \
        CLP_BARRIER;                                                                           \
        CLP_READ_SUM                                                                           \
        CLP_BARRIER;                                                                           \
        return x;                                                                              \
    }

CLP_DEFINE_GROUP_SUM(clp_group_sum, float)

#if (defined(cl_khr_fp64) || defined(cl_amd_fp64)) && \
    (!defined(CLINFO_PLUS_FP64_SUPPORTED) || CLINFO_PLUS_FP64_SUPPORTED)
#define CLP_GROUP_SUM_DOUBLE 1
CLP_DEFINE_GROUP_SUM(clp_group_sum_double, double)
#endif

#endif
