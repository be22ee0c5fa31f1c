constant sampler_t linear_sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE |
                                    CLK_FILTER_LINEAR;

kernel void sample_ramp(read_only image2d_t ramp, global const float2 *places, global float4 *out)
{
    uint i = get_global_id(0);
    out[i] = read_imagef(ramp, linear_sampler, places[i]);
}
