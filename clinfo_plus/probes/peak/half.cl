/* Multiply-adds on vectors of WIDTH halves. A half counts exactly only up to 2048, so the chains
   take turns at counting 1024 steps up and down, and each turn's ends are added up in floats. */

#define JOIN(a, b) a##b
#define VECTOR(type, width) JOIN(type, width)
#define FLOATS VECTOR(float, WIDTH)

#if defined(PTX) && !defined(TARGET_IS_PTX)
#error the target is not PTX
#elif defined(PTX)
/* NVIDIA's compiler multiplies a half2 one half at a time. */
#define V uint
#define ADVANCE(n, next) __asm__("fma.rn.f16x2 %0, %0, %1, %2;" : "+r"(x##n) : "r"(a), "r"(b));
#define ADD(n, next) { V copy = x##n; sum += vload_half2(0, (half *)&copy); }
#else
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define V VECTOR(half, WIDTH)
#define ADVANCE(n, next) x##n = x##n * a + b;
#define ADD(n, next) sum += VECTOR(convert_float, WIDTH)(x##n);
#endif
#define START(n, next) V x##n = mine[n];

/* `constants` are the vectors 1, 1 and -1. */
kernel void multiply_add_halves(global const V *starts, global const V *constants,
                                global FLOATS *out, uint turns, uint rounds)
{
    global const V *mine = starts + 12 * get_local_id(0);
    V a = constants[0];
    FLOATS sum = 0;
    EACH_CHAIN(START)
    for (uint turn = 0; turn < turns; turn++) {
        V b = constants[1 + turn % 2];
        for (uint round = 0; round < rounds; round++) {
            FOUR_TIMES(FOUR_TIMES(EACH_CHAIN(ADVANCE)))
        }
        EACH_CHAIN(ADD)
    }
    out[get_global_id(0)] = sum;
}
