/* Three kernels, each written once. They follow clinfo_plus.cl, or usual.cl. */

#ifdef HAVE_ATOMICS
kernel void weighted_histogram(global const uint *bins, global const float *weights,
                               global float *totals)
{
    clp_atomic_add_float(&totals[bins[get_global_id(0)]], weights[get_global_id(0)]);
}
#endif

/* A group multiplies one row of a quantised matrix by the vector. */
kernel void matrix_times_vector(global const char4 *matrix, global const char4 *vector,
                                global const float *scales, global float *out, uint length,
                                local float *scratch)
{
    global const char4 *row = matrix + get_group_id(0) * length;
    int sum = 0;
    for (uint i = get_local_id(0); i < length; i += get_local_size(0))
        sum = clp_dot4(row[i], vector[i], sum);
    float total = clp_group_sum(sum, scratch);
    if (get_local_id(0) == 0)
        out[get_group_id(0)] = total * scales[get_group_id(0)];
}

/* A group gives one row a mean of 0 and a variance of 1. */
kernel void normalise_rows(global const float *in, global float *out, local float *scratch)
{
    float x = in[get_global_id(0)];
    x -= clp_group_sum(x, scratch) / get_local_size(0);
    out[get_global_id(0)] = x * rsqrt(clp_group_sum(x * x, scratch) / get_local_size(0));
}
