kernel void fused(global const double *a, global const double *b, global double *out)
{
    uint i = get_global_id(0);
    out[i] = fma(a[i], b[i], -1.0);
}
