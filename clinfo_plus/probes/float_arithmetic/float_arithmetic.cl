/* Every form has operands of its own, so the compiler cannot share a product between two. Each
   result replaces its first operand, in the order of FORMS in inference.py. The compiler cannot know
   `zero`, so it must store one result before it loads the next operands, and cannot put two forms'
   products in one vector. */
kernel void float_forms(global float *cells, uint zero)
{
    global float *x = cells + 15 * get_global_id(0);

    x[zero] = x[0] * x[1] + x[2];

    x += 3;
    float product = x[0] * x[1];
    x[zero] = product + x[2];

    x += 3;
    x[zero] = as_float(as_uint(x[0] * x[1]) ^ zero) + x[2];

    x += 3;
    x[zero] = x[0] * x[1];

    x += 3;
    x[zero] = x[0] + x[1];
}
