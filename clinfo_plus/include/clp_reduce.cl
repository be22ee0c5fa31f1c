/* clp_reduce.cl: the sum that clinfo-plus tunes, for an array of any size.

   kernel void clp_reduce(global const float *in, global float *sums, ulong count)

   With -DCLP_DOUBLE, the kernel is clp_reduce_double instead. Each work-group writes one sum. So
   launch it once with many groups, and then with one group on their sums. `in` and `sums` must not
   overlap. The error does not grow with the count, unless you build with -cl-fast-relaxed-math.

   Launch it in one dimension, with its reqd_work_group_size if it has one, else with 256 work-items
   in a group or as many as it allows. Any number of groups is right, and one for each 16384
   elements is fast. With `clinfo-plus export options` it has the settings that were fastest on the
   device. With other options or with none, it has those that suit most devices of that kind.

   Copyright (c) 2026 The clinfo-plus authors. MIT licence. */

#ifdef CLP_DOUBLE
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#else
#pragma OPENCL EXTENSION cl_amd_fp64 : enable
#endif
#define CLP_REDUCE clp_reduce_double
#define CLP_REAL(count) double##count
#define CLP_WORDS 2
#else
#define CLP_REDUCE clp_reduce
#define CLP_REAL(count) float##count
#define CLP_WORDS 1
#endif

/* The work-items that share a group's part of the array, and the floats in one load. On a CPU, one
   work-item reads a plain stream: PoCL names the processor, and only Intel's runtime for CPUs has
   this extension. Mesa's drivers run a group in lockstep there, as a GPU does. */
#if CLINFO_PLUS_REDUCTION_GROUP_SIZE && CLINFO_PLUS_REDUCTION_VECTOR
#define CLP_READERS CLINFO_PLUS_REDUCTION_GROUP_SIZE
#define CLP_LOAD_WORDS CLINFO_PLUS_REDUCTION_VECTOR
#elif defined(__x86_64__) || defined(__aarch64__) || defined(cl_intel_vec_len_hint)
#define CLP_READERS 1
#define CLP_LOAD_WORDS 16
#else
#define CLP_READERS 256
#define CLP_LOAD_WORDS 4
#endif

#define CLP_WIDTH (CLP_LOAD_WORDS / CLP_WORDS)
typedef CLP_REAL() clp_real;
#if CLP_WIDTH == 16
typedef CLP_REAL(16) clp_reals;
#elif CLP_WIDTH == 8
typedef CLP_REAL(8) clp_reals;
#elif CLP_WIDTH == 4
typedef CLP_REAL(4) clp_reals;
#elif CLP_WIDTH == 2
typedef CLP_REAL(2) clp_reals;
#elif CLP_WIDTH == 1
typedef clp_real clp_reals;
#else
#error there is no such vector
#endif

/* Kahan's summation: what one addition rounds away goes into the next. An infinity stays one. */
#define CLP_ACCUMULATE(type, sum, lost, term)                      \
    {                                                              \
        type addend = (term) + lost, before = sum;                 \
        sum += addend;                                             \
        lost = sum - sum == 0 ? (before - sum) + addend : (type)0; \
    }

#if CLINFO_PLUS_REDUCTION_GROUP_SIZE || CLP_READERS == 1
__attribute__((reqd_work_group_size(CLP_READERS, 1, 1)))
#endif
kernel void CLP_REDUCE(global const clp_real *restrict in, global clp_real *restrict sums,
                       ulong count)
{
    local clp_real partial[CLP_READERS];
    uint id = get_local_id(0), readers = min((uint)get_local_size(0), (uint)CLP_READERS);

    /* A step is four loads by each reader. The groups share the steps, and the elements that lie
       before the first aligned vector and after the last step. */
    size_t head = min((size_t)count, -(size_t)in % sizeof(clp_reals) / sizeof(clp_real));
    size_t step = 4 * CLP_WIDTH * readers, steps = ((size_t)count - head) / step;
    size_t first = steps * get_group_id(0) / get_num_groups(0);
    size_t quarter = (steps * (get_group_id(0) + 1) / get_num_groups(0) - first) * readers;
    global const clp_reals *mine = (global const clp_reals *)(in + head + first * step);

    if (id < readers) {
        clp_reals sum = 0, lost = 0;
        /* Four quarters at once keep more loads in flight. */
        for (size_t i = id; i < quarter; i += readers)
            CLP_ACCUMULATE(clp_reals, sum, lost,
                           (mine[i] + mine[i + quarter]) +
                               (mine[i + 2 * quarter] + mine[i + 3 * quarter]))

        union { clp_reals whole; clp_real part[CLP_WIDTH]; } lanes;
        lanes.whole = sum + lost; /* An initialiser would crash Clover's compiler. */
#pragma unroll
        for (uint reach = CLP_WIDTH / 2; reach > 0; reach /= 2)
#pragma unroll
            for (uint lane = 0; lane < reach; lane++)
                lanes.part[lane] += lanes.part[lane + reach];

        clp_real total = lanes.part[0], rest = 0;
        for (size_t i = get_group_id(0) * readers + id; i < count - steps * step;
             i += get_num_groups(0) * readers)
            CLP_ACCUMULATE(clp_real, total, rest, in[i < head ? i : i + steps * step])
        partial[id] = total + rest;
    }
    for (uint live = readers; live > 1; live = (live + 1) / 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < live / 2)
            partial[id] += partial[id + (live + 1) / 2];
    }
    if (id == 0)
        sums[get_group_id(0)] = partial[0];
}
