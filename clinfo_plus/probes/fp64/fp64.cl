kernel void arithmetic(global const double *a, global const double *b, global double *out)
{
    uint i = get_global_id(0), count = get_global_size(0);
    out[i] = a[i] + b[i];
    out[count + i] = a[i] - b[i];
    out[2 * count + i] = a[i] * b[i];
    out[3 * count + i] = a[i] / b[i];
    out[4 * count + i] = sqrt(a[i]);
}
