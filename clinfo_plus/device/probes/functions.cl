/* ORDINARY and NATIVE are a function's two forms, as expressions in x and y. */

#define recip(x) (1.0f / (x))
#define divide(x, y) ((x) / (y))

/* The sum of a form at `rounds` arguments, which `step` sets apart. With one round, nothing but
   the function touches the argument or the result. */
#define SUM_OF(form)                                \
    sum = form;                                     \
    for (uint round = 1; round < rounds; round++) { \
        x += step; sum += form;                     \
        x += step; sum += form;                     \
        x += step; sum += form;                     \
        x += step; sum += form;                     \
    }

kernel void evaluate(global const float *xs, global const float *ys, global float *out,
                     uint native, uint rounds, float step)
{
    float x = xs[get_global_id(0)], y = ys[get_global_id(0)], sum;
    if (native) {
        SUM_OF(NATIVE)
    } else {
        SUM_OF(ORDINARY)
    }
    out[get_global_id(0)] = sum;
}
