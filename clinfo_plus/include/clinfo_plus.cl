/* clinfo_plus.cl: four primitives, each by the method that was proved best on the device.

   Include this file, or put it before your source, and build with the options from
   `clinfo-plus export options --stable`. Without them it uses portable OpenCL C 1.2. If they name
   an instruction that is not safe on the chip, it does the same, or else the build fails.

   float  clp_atomic_add_float(volatile global float *p, float x)      returns the old value
   double clp_atomic_add_double(volatile global double *p, double x)   if CLP_ATOMIC_ADD_DOUBLE
   int    clp_dot4(char4 a, char4 b, int sum)
   float  clp_group_sum(float x, local float *scratch)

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

/* Where the standard's built-ins need a -cl-std, the stable options have it. If it is missing or
   your own is older, the portable methods are used instead. */
#if !defined(CLINFO_PLUS_PRIMITIVES_OPTIONS) || __OPENCL_C_VERSION__ >= 200
#define CLP_LANGUAGE_FITS 1
#else
#define CLP_LANGUAGE_FITS 0
#endif

/* ---- What the chip has ------------------------------------------------------------------------
   A compiler may accept an instruction that the chip lacks, so the options alone never select one.
   Where a primitive uses its portable method, CLP_<PRIMITIVE>_IS_PORTABLE is defined. */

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

/* ---- Atomic addition --------------------------------------------------------------------------
   Additions are atomic and unordered. A GPU's own instruction may flush denormal floats to zero. */

/* Current Clang gives AMD's chips their own instruction for the standard's function too. */
#if CLP_LANGUAGE_FITS && (!defined(__AMDGCN__) || defined(CLP_HAS_AMDGCN_ADD_FLOAT))
#define CLP_STANDARD_ATOMICS_FIT
#endif

#if defined(CLINFO_PLUS_PRIMITIVES_ATOMIC_ADD_FLOAT_METHOD_INTEL) && \
    defined(CLP_HAS_INTEL_ADD_FLOAT)
float __builtin_IB_atomic_add_global_f32(global float *, float);
#endif

CLP_FUNCTION float clp_atomic_add_float(volatile global float *p, float x)
{
#if defined(CLINFO_PLUS_PRIMITIVES_ATOMIC_ADD_FLOAT_METHOD_PTX) && defined(CLP_HAS_PTX)
    float old;
    __asm__ __volatile__("atom.global.add.f32 %0, [%1], %2;"
                         : "=f"(old) : "l"(p), "f"(x) : "memory");
    return old;
#elif defined(CLINFO_PLUS_PRIMITIVES_ATOMIC_ADD_FLOAT_METHOD_AMDGCN) && \
    defined(CLP_HAS_AMDGCN_ADD_FLOAT)
    return __builtin_amdgcn_global_atomic_fadd_f32((global float *)p, x);
#elif defined(CLINFO_PLUS_PRIMITIVES_ATOMIC_ADD_FLOAT_METHOD_INTEL) && \
    defined(CLP_HAS_INTEL_ADD_FLOAT)
    return __builtin_IB_atomic_add_global_f32((global float *)p, x);
#elif defined(CLINFO_PLUS_PRIMITIVES_ATOMIC_ADD_FLOAT_METHOD_STANDARD) && \
    defined(CLP_STANDARD_ATOMICS_FIT)
    return atomic_fetch_add_explicit((volatile global atomic_float *)p, x, memory_order_relaxed,
                                     memory_scope_device);
#else
#define CLP_ATOMIC_ADD_FLOAT_IS_PORTABLE
    /* The first try guesses 0, since a plain load of *p would be a data race. Mesa's Zink makes
       invalid code unless an integer operation comes between the sum and the exchange. */
    uint guess, seen = 0, zero = get_work_dim() >> 2;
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
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

CLP_FUNCTION double clp_atomic_add_double(volatile global double *p, double x)
{
#if defined(CLINFO_PLUS_PRIMITIVES_ATOMIC_ADD_DOUBLE_METHOD_PTX) && defined(CLP_HAS_PTX)
    double old;
    __asm__ __volatile__("atom.global.add.f64 %0, [%1], %2;"
                         : "=d"(old) : "l"(p), "d"(x) : "memory");
    return old;
#elif defined(CLINFO_PLUS_PRIMITIVES_ATOMIC_ADD_DOUBLE_METHOD_AMDGCN) && \
    defined(CLP_HAS_AMDGCN_ADD_DOUBLE)
    return __builtin_amdgcn_global_atomic_fadd_f64((global double *)p, x);
#elif defined(CLINFO_PLUS_PRIMITIVES_ATOMIC_ADD_DOUBLE_METHOD_STANDARD) && \
    defined(CLP_STANDARD_ATOMICS_FIT)
    return atomic_fetch_add_explicit((volatile global atomic_double *)p, x, memory_order_relaxed,
                                     memory_scope_device);
#else
#define CLP_ATOMIC_ADD_DOUBLE_IS_PORTABLE
    ulong guess, seen = 0;
    do {
        guess = seen;
        seen = atom_cmpxchg((volatile global ulong *)p, guess, as_ulong(as_double(guess) + x));
    } while (seen != guess);
    return as_double(seen);
#endif
}
#endif

/* ---- sum + the dot product of a and b, which wraps around on overflow ------------------------ */

#if defined(CLINFO_PLUS_PRIMITIVES_DOT4_METHOD_INTEL) && defined(CLP_HAS_INTEL_DP4A)
/* Current compilers need the last argument, which asks for saturation. Older ones ignore it. */
int __builtin_IB_dp4a_ss(int, int, int, bool);
#endif

CLP_FUNCTION int clp_dot4(char4 a, char4 b, int sum)
{
#if defined(CLINFO_PLUS_PRIMITIVES_DOT4_METHOD_PTX) && defined(CLP_HAS_PTX)
    __asm__("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(as_int(a)), "r"(as_int(b)));
    return sum;
#elif defined(CLINFO_PLUS_PRIMITIVES_DOT4_METHOD_AMDGCN) && defined(CLP_HAS_SDOT4)
    return __builtin_amdgcn_sdot4(as_int(a), as_int(b), sum, false);
#elif defined(CLINFO_PLUS_PRIMITIVES_DOT4_METHOD_AMDGCN_GFX11) && defined(CLP_HAS_SUDOT4)
    return __builtin_amdgcn_sudot4(true, as_int(a), true, as_int(b), sum, false);
#elif defined(CLINFO_PLUS_PRIMITIVES_DOT4_METHOD_INTEL) && defined(CLP_HAS_INTEL_DP4A)
    return __builtin_IB_dp4a_ss(sum, as_int(a), as_int(b), false);
#elif defined(CLINFO_PLUS_PRIMITIVES_DOT4_METHOD_STANDARD)
    return as_int(as_uint(sum) + as_uint(dot(a, b)));
#else
#define CLP_DOT4_IS_PORTABLE
    /* NVIDIA's compiler turns this form into one instruction. With int4 it is ten times slower. */
    return as_int(as_uint(sum) + as_uint(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w));
#endif
}

/* ---- The sum of x over the work-group ---------------------------------------------------------
   Every work-item must call it, and each gets the same sum. The order of the additions depends on
   the method. `scratch` has a float for each work-item. It must not be in use at the call, and is
   free again at the return. */

#if defined(CLINFO_PLUS_PRIMITIVES_GROUP_SUM_METHOD_SUB_GROUPS) && defined(cl_khr_subgroups)
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

/* Adds the x of the lane whose number differs in the bit `apart`. */
#if defined(CLINFO_PLUS_PRIMITIVES_GROUP_SUM_METHOD_PTX) && defined(CLP_HAS_PTX)
#define CLP_ADD_LANE(apart)                                                                   \
    {                                                                                         \
        float other;                                                                          \
        __asm__ __volatile__("shfl.sync.bfly.b32 %0, %1, " #apart ", 31, -1;" : "=f"(other)   \
                             : "f"(x));                                                       \
        x += other;                                                                           \
    }
#elif defined(CLINFO_PLUS_PRIMITIVES_GROUP_SUM_METHOD_AMDGCN) && defined(__AMDGCN__)
#define CLP_ADD_LANE(apart) x += as_float(__builtin_amdgcn_ds_swizzle(as_int(x), apart << 10 | 31));
#endif

CLP_FUNCTION float clp_group_sum(float x, local float *scratch)
{
#if defined(CLINFO_PLUS_PRIMITIVES_GROUP_SUM_METHOD_STANDARD) && CLP_LANGUAGE_FITS
    return work_group_reduce_add(x);
#elif defined(CLINFO_PLUS_PRIMITIVES_GROUP_SUM_METHOD_SUB_GROUPS) && CLP_LANGUAGE_FITS
    x = sub_group_reduce_add(x);
    if (get_sub_group_local_id() == 0)
        scratch[get_sub_group_id()] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    x = 0;
    for (uint i = get_sub_group_local_id(); i < get_num_sub_groups(); i += get_sub_group_size())
        x += scratch[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    /* A smaller last sub-group would add in another order, so the first one's sum is shared. */
    x = sub_group_reduce_add(x);
    if (get_sub_group_id() == 0 && get_sub_group_local_id() == 0)
        scratch[0] = x;
#else
    uint size = get_local_size(0) * get_local_size(1) * get_local_size(2);
    uint id = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
              get_local_id(0);
    scratch[id] = x;

#if defined(CLP_ADD_LANE)
    /* The first 32 lanes each add a column, and then exchange their sums in registers. */
    barrier(CLK_LOCAL_MEM_FENCE);
    if (size >= 32 && id < 32) {
#pragma unroll
        for (uint row = 1; row < 8; row++)
            x += id + 32 * row < size ? scratch[id + 32 * row] : 0;
        for (uint i = id + 256; i < size; i += 32)
            x += scratch[i];
        CLP_ADD_LANE(16) CLP_ADD_LANE(8) CLP_ADD_LANE(4) CLP_ADD_LANE(2) CLP_ADD_LANE(1)
    } else if (id == 0) {
        for (uint i = 1; i < size; i++)
            x += scratch[i];
    }
    if (id == 0)
        scratch[0] = x;
#elif defined(CLINFO_PLUS_PRIMITIVES_GROUP_SUM_METHOD_SERIAL)
    /* On a CPU, each barrier costs a pass over the whole group. */
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0) {
        for (uint i = 1; i < size; i++)
            x += scratch[i];
        scratch[0] = x;
    }
#else
#define CLP_GROUP_SUM_IS_PORTABLE
    for (uint live = size; live > 1; live = (live + 1) / 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id + (live + 1) / 2 < live)
            scratch[id] += scratch[id + (live + 1) / 2];
    }
#endif
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    x = scratch[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    return x;
}

#endif
