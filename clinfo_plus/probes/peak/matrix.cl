/* Matrix multiply-adds on halves, with float sums. Each work-item holds a fragment of the matrices
   A and B, and some of the sums C. MULTIPLY adds A × B to C. */

#define ATTRIBUTE
#define TOTAL4(c) (c.s0 + c.s1 + c.s2 + c.s3)
#define TOTAL8(c) (TOTAL4(c.lo) + TOTAL4(c.hi))

/* Which of AMD's instructions the chip has. Each RDNA generation has its own, for each wave size.
   Clang also claims some that would crash it: those of earlier generations, and up to release 15
   those of the other wave size. */
#ifdef __AMDGCN__
#if __has_builtin(__builtin_amdgcn_mfma_f32_16x16x16f16)
#define HAS_MFMA
#elif __has_builtin(__builtin_amdgcn_wmma_f32_16x16x32_f16)
/* We have no form for this generation. */
#elif __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12)
#define HAS_WMMA_GFX12
#elif __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w64_gfx12)
#define HAS_WMMA_GFX12_W64
#elif __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32) && __AMDGCN_WAVEFRONT_SIZE != 64
#define HAS_WMMA
#elif __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w64)
#define HAS_WMMA_W64
#endif
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#if defined(MMA_K16) && defined(TARGET_IS_PTX)
typedef uint4 A;
typedef uint2 B;
typedef struct { float s0, s1, s2, s3; } C;
#define TOTAL TOTAL4
#define MULTIPLY(a, b, c)                                                                      \
    __asm__ __volatile__(                                                                      \
            "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, "             \
            "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                                    \
            : "+f"(c.s0), "+f"(c.s1), "+f"(c.s2), "+f"(c.s3)                                   \
            : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
#elif defined(MMA_K8) && defined(TARGET_IS_PTX)
typedef uint2 A;
typedef uint B;
typedef struct { float s0, s1, s2, s3; } C;
#define TOTAL TOTAL4
#define MULTIPLY(a, b, c)                                                                      \
    __asm__ __volatile__(                                                                      \
            "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, "    \
            "{%6}, {%0, %1, %2, %3};"                                                          \
            : "+f"(c.s0), "+f"(c.s1), "+f"(c.s2), "+f"(c.s3) : "r"(a.x), "r"(a.y), "r"(b));
#elif defined(WMMA) && defined(HAS_WMMA)
typedef half16 A, B;
typedef float8 C;
#define TOTAL TOTAL8
#define MULTIPLY(a, b, c) c = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(a, b, c);
#elif defined(WMMA_W64) && defined(HAS_WMMA_W64)
typedef half16 A, B;
typedef float4 C;
#define TOTAL TOTAL4
#define MULTIPLY(a, b, c) c = __builtin_amdgcn_wmma_f32_16x16x16_f16_w64(a, b, c);
#elif defined(WMMA_GFX12) && defined(HAS_WMMA_GFX12)
typedef half8 A, B;
typedef float8 C;
#define TOTAL TOTAL8
#define MULTIPLY(a, b, c) c = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(a, b, c);
#elif defined(WMMA_GFX12_W64) && defined(HAS_WMMA_GFX12_W64)
typedef half4 A, B;
typedef float4 C;
#define TOTAL TOTAL4
#define MULTIPLY(a, b, c) c = __builtin_amdgcn_wmma_f32_16x16x16_f16_w64_gfx12(a, b, c);
#elif defined(MFMA) && defined(HAS_MFMA)
typedef half4 A, B;
typedef float4 C;
#define TOTAL TOTAL4
#define MULTIPLY(a, b, c) c = __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, c, 0, 0, 0);
#elif (defined(XMX_8) || defined(XMX_16)) && \
    defined(cl_intel_subgroup_matrix_multiply_accumulate)
#undef ATTRIBUTE
#ifdef XMX_8
#define ATTRIBUTE __attribute__((intel_reqd_sub_group_size(8)))
typedef int8 A;
#else
#define ATTRIBUTE __attribute__((intel_reqd_sub_group_size(16)))
typedef short8 A;
#endif
typedef int8 B;
typedef float8 C;
#define TOTAL TOTAL8
#define MULTIPLY(a, b, c) c = intel_sub_group_f16_f16_matrix_mad_k16(a, b, c);
#else
#error this device lacks the matrix instruction
#endif

#if defined(MMA_K16) || defined(MMA_K8)
#define ZERO {0}
#else
#define ZERO 0
#endif

/* Eight sums, each of another pair of fragments. */
#define EACH_SUM(act) act(0, 0) act(1, 0) act(2, 0) act(3, 0) act(0, 1) act(1, 1) act(2, 1) act(3, 1)
#define START(i, j) C c##i##j = ZERO;
#define ADVANCE(i, j) MULTIPLY(a##i, b##j, c##i##j)
#define ADD(i, j) total += TOTAL(c##i##j);
#define FRAGMENT(type, n) *(global const type *)(fragments + 6 * get_local_id(0) + n)

ATTRIBUTE kernel void multiply_matrices(global const uint8 *fragments, global float *out,
                                        uint rounds)
{
    A a0 = FRAGMENT(A, 0), a1 = FRAGMENT(A, 1), a2 = FRAGMENT(A, 2), a3 = FRAGMENT(A, 3);
    B b0 = FRAGMENT(B, 4), b1 = FRAGMENT(B, 5);
    float total = 0;
    EACH_SUM(START)
    for (uint round = 0; round < rounds; round++) {
        FOUR_TIMES(EACH_SUM(ADVANCE))
    }
    EACH_SUM(ADD)
    out[get_global_id(0)] = total;
}
