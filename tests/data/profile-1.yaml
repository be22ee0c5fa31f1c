# Written by clinfo-plus; see clinfo-plus-profile(5). Checksum: 5148be6016556cb2
schema: 1
generated_by: clinfo-plus 1.0.0
probed_at: "2026-12-25T13:36:46Z"
default_device: nvidia-h200
devices:
- id: pocl-cpu
  name: "cpu-skylake-avx512-Intel(R) Xeon(R) Processor"
  vendor: GenuineIntel
  type: cpu
  platform: Portable Computing Language
  driver_version: "5.0+debian"
  pci_address: null
  uuid: null
  driver: libpocl.so.2.12.0
  position: 0
  status: skipped
  reason: it has not been probed yet
  depth: null
  reported:
    vendor_id: 32902
    compute_units: 16
    global_bytes: 132980916224
    max_alloc_bytes: 34359738368
    max_group_size: 4096
    unified_memory: true
    compiler: true
    opencl_c_versions: ["1.0", "1.1", "1.2", "3.0"]
    extensions: [cl_ext_float_atomics, cl_intel_required_subgroup_size, cl_intel_subgroups, cl_intel_unified_shared_memory, cl_khr_3d_image_writes, cl_khr_byte_addressable_store, cl_khr_command_buffer, cl_khr_fp64, cl_khr_global_int32_base_atomics, cl_khr_global_int32_extended_atomics, cl_khr_int64_base_atomics, cl_khr_int64_extended_atomics, cl_khr_local_int32_base_atomics, cl_khr_local_int32_extended_atomics, cl_khr_spir, cl_khr_subgroup_ballot, cl_khr_subgroup_shuffle, cl_khr_subgroups, cl_pocl_pinned_buffers]
  selftest: null
  evidence: {}
  probe: {}
- id: nvidia-h200
  name: NVIDIA H200
  vendor: NVIDIA Corporation
  type: gpu
  platform: NVIDIA CUDA
  driver_version: "580.178.04"
  pci_address: "0000:00:06.0"
  uuid: a8199465-2368-4455-97dd-3499c70c390c
  driver: libnvidia-opencl.so.1
  position: 0
  status: valid
  reason: null
  depth: quick
  reported:
    vendor_id: 4318
    compute_units: 132
    global_bytes: 150109880320
    max_alloc_bytes: 37527470080
    max_group_size: 1024
    unified_memory: false
    compiler: true
    opencl_c_versions: ["1.0", "1.1", "1.2", "3.0"]
    extensions: [cl_khr_3d_image_writes, cl_khr_byte_addressable_store, cl_khr_device_uuid, cl_khr_external_memory, cl_khr_external_memory_opaque_fd, cl_khr_external_semaphore, cl_khr_external_semaphore_opaque_fd, cl_khr_fp64, cl_khr_gl_event, cl_khr_global_int32_base_atomics, cl_khr_global_int32_extended_atomics, cl_khr_icd, cl_khr_int64_base_atomics, cl_khr_int64_extended_atomics, cl_khr_local_int32_base_atomics, cl_khr_local_int32_extended_atomics, cl_khr_pci_bus_info, cl_khr_semaphore, cl_nv_compiler_options, cl_nv_copy_opts, cl_nv_create_buffer, cl_nv_device_attribute_query, cl_nv_kernel_attribute, cl_nv_pragma_unroll]
  simd:
    group_size: 32
    group_sizes: [32]
    preferred_multiple: 32
  local_memory:
    bytes: 49152
    banks: 32
    bank_bytes: 4
  fp64:
    supported: true
    extension: cl_khr_fp64
  launch:
    partial: false
    partial_options: null
    awkward_slowdown: 69.6
    max_group_size: 256
  selftest:
    passed: true
    checks: 104
    at: "2026-12-25T13:36:46Z"
  evidence:
    simd.group_size:
      source: measured
      method: lockstep
      reported: 32
      divergence: 32
    simd.group_sizes:
      source: measured
      method: lockstep
    simd.preferred_multiple:
      source: reported
    local_memory.bytes:
      source: reported
    local_memory.banks:
      source: measured
      method: stride timing
      lanes: 32
      misfit: 0.014
    local_memory.bank_bytes:
      source: measured
      method: stride timing
    fp64.supported:
      source: measured
      method: arithmetic
      reported: true
    fp64.extension:
      source: measured
      method: arithmetic
      reported: [cl_khr_fp64]
    launch.partial:
      source: measured
      method: launch
      reason: the driver refuses the launch
      reported: false
    launch.partial_options:
      source: measured
      method: launch
      reason: no options make a partial launch work
    launch.awkward_slowdown:
      source: measured
      method: timing
      clock: device
    launch.max_group_size:
      source: measured
      method: self-test
      reported: 256
      clean_launches: 2000
      fault_rate_below: 0.0023
  probe:
    fingerprint: e617feccad3f2818
drivers:
- library: libpocl.so.2.12.0
  status: ok
  reason: null
  path: /lib/x86_64-linux-gnu/libpocl.so.2.12.0
  registered_in: /etc/OpenCL/vendors/pocl.icd
  files:
    /lib/x86_64-linux-gnu/libLLVM-16.so.1: "123006304 bytes, 1713088025000000000"
    /lib/x86_64-linux-gnu/libbsd.so.0: "80888 bytes, 1727872850000000000"
    /lib/x86_64-linux-gnu/libc.so.6: "2129424 bytes, 1788444912000000000"
    /lib/x86_64-linux-gnu/libcap.so.2: "51536 bytes, 1740066597000000000"
    /lib/x86_64-linux-gnu/libclang-cpp.so.16: "61988336 bytes, 1713088025000000000"
    /lib/x86_64-linux-gnu/libedit.so.2: "220472 bytes, 1712592172000000000"
    /lib/x86_64-linux-gnu/libffi.so.8: "47672 bytes, 1712592217000000000"
    /lib/x86_64-linux-gnu/libgcc_s.so.1: "183024 bytes, 1766093810000000000"
    /lib/x86_64-linux-gnu/libhwloc.so.15: "392576 bytes, 1713462687000000000"
    /lib/x86_64-linux-gnu/libicudata.so.74: "30795392 bytes, 1723170800000000000"
    /lib/x86_64-linux-gnu/libicuuc.so.74: "2140336 bytes, 1723170800000000000"
    /lib/x86_64-linux-gnu/liblzma.so.5: "202904 bytes, 1743445342000000000"
    /lib/x86_64-linux-gnu/libm.so.6: "952616 bytes, 1788444912000000000"
    /lib/x86_64-linux-gnu/libmd.so.0: "55536 bytes, 1727872850000000000"
    /lib/x86_64-linux-gnu/libpocl.so.2.12.0: "1344536 bytes, 1713137755000000000"
    /lib/x86_64-linux-gnu/libstdc++.so.6: "2592224 bytes, 1766093810000000000"
    /lib/x86_64-linux-gnu/libtinfo.so.6: "208328 bytes, 1712592843000000000"
    /lib/x86_64-linux-gnu/libudev.so.1: "207288 bytes, 1751465072000000000"
    /lib/x86_64-linux-gnu/libxml2.so.2: "1967424 bytes, 1791304857000000000"
    /lib/x86_64-linux-gnu/libz.so.1: "113000 bytes, 1787654490000000000"
    /lib/x86_64-linux-gnu/libzstd.so.1: "755864 bytes, 1723170802000000000"
    /lib/x86_64-linux-gnu/pocl/libpocl-devices-basic.so: "39064 bytes, 1713137755000000000"
    /lib/x86_64-linux-gnu/pocl/libpocl-devices-pthread.so: "30896 bytes, 1713137755000000000"
  setup: a83a8520d122d6ce
  view: "8b4021b3406bc08b"
  retry: false
- library: libnvidia-opencl.so.1
  status: ok
  reason: null
  path: /usr/local/nvidia/lib64/libnvidia-opencl.so.1
  registered_in: OCL_ICD_FILENAMES
  files:
    /lib/x86_64-linux-gnu/libc.so.6: "2129424 bytes, 1788444912000000000"
    /lib/x86_64-linux-gnu/libdl.so.2: "14408 bytes, 1788444912000000000"
    /lib/x86_64-linux-gnu/libm.so.6: "952616 bytes, 1788444912000000000"
    /lib/x86_64-linux-gnu/libpthread.so.0: "14408 bytes, 1788444912000000000"
    /lib/x86_64-linux-gnu/librt.so.1: "14624 bytes, 1788444912000000000"
    /usr/local/nvidia/lib64/libcuda.so.1: "96284520 bytes, 1000000000"
    /usr/local/nvidia/lib64/libnvidia-nvvm.so.4: "78111720 bytes, 1000000000"
    /usr/local/nvidia/lib64/libnvidia-opencl.so.1: "89862512 bytes, 1000000000"
    /usr/local/nvidia/lib64/libnvidia-ptxjitcompiler.so.1: "39422584 bytes, 1000000000"
  setup: a7de97162bee3d98
  view: "8b4021b3406bc08b"
  retry: false
machine:
  host: vm
  identity: cfdb4b5322a31b08
  processor: "Intel(R) Xeon(R) Processor, CPUs 0-15"
  hardware:
    "0000:00:06.0": "10de:2335 nvidia 580.178.04"
  registries:
    /etc/OpenCL/vendors: dfcd1371f17f9a5c
    /opt/torch/.venv/etc/OpenCL/vendors: "4f53cda18c2baa0c"
    /tmp/site/pyopencl/.libs: "4f53cda18c2baa0c"
