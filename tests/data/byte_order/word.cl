kernel void store_word(global uint *out)
{
    *out = 0x01020304;
}
