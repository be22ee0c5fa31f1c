/* Stands before any program with inline PTX. Intel's GPU compiler builds PTX without an error, and
   Mesa's crashes, so the target must be known to be NVIDIA's. clinfo_plus.cl has the same test. */
#if defined(__NVPTX__) || defined(__NV_CL_C_VERSION) || defined(cl_nv_pragma_unroll)
#define TARGET_IS_PTX
#endif
