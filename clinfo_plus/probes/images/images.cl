#define AT (get_global_id(1) * get_global_size(0) + get_global_id(0))

kernel void paint_image(global const float4 *pixels, write_only image2d_t image)
{
    write_imagef(image, (int2)(get_global_id(0), get_global_id(1)), pixels[AT]);
}

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE |
                             CLK_FILTER_NEAREST;

kernel void sample_image(read_only image2d_t image, global float4 *out)
{
    float2 place = (float2)(get_global_id(0), get_global_id(1)) - 0.5f;
    out[AT] = read_imagef(image, nearest, place);
}
