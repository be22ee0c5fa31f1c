#ifdef ARITHMETIC
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

/* `same` equals `a`, which the compiler cannot know. */
kernel void half_arithmetic(global const half *a, global const half *b, global const half *same,
                            global half *out)
{
    uint i = get_global_id(0);
    half sum = a[i] + b[i];
    out[i] = sum - same[i];
    out[get_global_size(0) + i] = a[i] * b[i];
}
#else
kernel void convert_halves(global const float *floats, global const half *halves,
                           global half *stored, global float *loaded)
{
    uint i = get_global_id(0);
    vstore_half_rte(floats[i], i, stored);
    loaded[i] = vload_half(i, halves);
}
#endif
