/* ORDINARY and NATIVE are a function's two forms, as expressions in x and y. */

#define recip(x) (1.0f / (x))
#define divide(x, y) ((x) / (y))

/* The sum of a form at `rounds` arguments, which `step` sets apart. y moves too, or a compiler
   would divide only once. Adding to -0 changes nothing, so one round gives the form's own answer.
   The loop is not unrolled by hand: Clover takes seconds to compile each call of sin. */
#define SUM_OF(form)                                                    \
    for (uint round = 0; round < rounds; round++, x += step, y += step) \
        sum += form;

kernel void evaluate(global const float *xs, global const float *ys, global float *out,
                     uint native, uint rounds, float step)
{
    float x = xs[get_global_id(0)], y = ys[get_global_id(0)], sum = -0.0f;
    if (native) {
        SUM_OF(NATIVE)
    } else {
        SUM_OF(ORDINARY)
    }
    out[get_global_id(0)] = sum;
}
