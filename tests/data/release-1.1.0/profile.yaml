# Written by clinfo-plus; see clinfo-plus-profile(5). Checksums: 12cf6049df5cf68d 3cb939f10b807f5a
schema: 1
generated_by: clinfo-plus 1.1.0
probed_at: "2026-12-26T16:41:55Z"
default_device: nvidia-h100-80gb-hbm3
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
  reason: "the configuration skips 'cpu'"
  depth: null
  reported:
    vendor_id: 32902
    compute_units: 16
    global_bytes: 132980903936
    max_alloc_bytes: 34359738368
    max_group_size: 4096
    unified_memory: true
    compiler: true
    opencl_c_versions: ["1.0", "1.1", "1.2", "3.0"]
    extensions: [cl_ext_float_atomics, cl_intel_required_subgroup_size, cl_intel_subgroups, cl_intel_unified_shared_memory, cl_khr_3d_image_writes, cl_khr_byte_addressable_store, cl_khr_command_buffer, cl_khr_fp64, cl_khr_global_int32_base_atomics, cl_khr_global_int32_extended_atomics, cl_khr_int64_base_atomics, cl_khr_int64_extended_atomics, cl_khr_local_int32_base_atomics, cl_khr_local_int32_extended_atomics, cl_khr_spir, cl_khr_subgroup_ballot, cl_khr_subgroup_shuffle, cl_khr_subgroups, cl_pocl_pinned_buffers]
    features: ["__opencl_c_3d_image_writes", "__opencl_c_atomic_order_acq_rel", "__opencl_c_atomic_order_seq_cst", "__opencl_c_atomic_scope_all_devices", "__opencl_c_atomic_scope_device", "__opencl_c_ext_fp32_global_atomic_add", "__opencl_c_ext_fp32_global_atomic_min_max", "__opencl_c_ext_fp32_local_atomic_add", "__opencl_c_ext_fp32_local_atomic_min_max", "__opencl_c_ext_fp64_global_atomic_add", "__opencl_c_ext_fp64_global_atomic_min_max", "__opencl_c_ext_fp64_local_atomic_add", "__opencl_c_ext_fp64_local_atomic_min_max", "__opencl_c_fp64", "__opencl_c_generic_address_space", "__opencl_c_images", "__opencl_c_int64", "__opencl_c_program_scope_global_variables", "__opencl_c_read_write_images", "__opencl_c_subgroups"]
    device_version: "OpenCL 3.0 PoCL HSTR: cpu-x86_64-pc-linux-gnu-skylake-avx512"
    platform_version: "OpenCL 3.0 PoCL 5.0+debian  Linux, None+Asserts, RELOC, SPIR, LLVM 16.0.6, SLEEF, DISTRO, POCL_DEBUG"
    profile: FULL_PROFILE
    clock_mhz: 2000
    max_group_sides: [4096, 4096, 4096]
    address_bits: 64
    little_endian: true
    error_correction: false
    alignment_bytes: 128
    local_bytes: 2097152
    constant_bytes: 2097152
    argument_bytes: 1024
    cache_bytes: 110100480
    cache_line_bytes: 64
    float_vector_width: 16
    images: true
    max_image_2d: [32768, 32768]
    max_image_3d: [2048, 2048, 2048]
    timer_resolution_ns: 1
  selftest: null
  evidence: {}
  probe: {}
- id: nvidia-h100-80gb-hbm3
  name: NVIDIA H100 80GB HBM3
  vendor: NVIDIA Corporation
  type: gpu
  platform: NVIDIA CUDA
  driver_version: "580.178.04"
  pci_address: "0000:00:06.0"
  uuid: b8c5ade1-deb0-74c5-9c44-0a29fcea15c1
  driver: libnvidia-opencl.so.1
  position: 0
  status: valid
  reason: null
  depth: full
  reported:
    vendor_id: 4318
    compute_units: 132
    global_bytes: 85017493504
    max_alloc_bytes: 21254373376
    max_group_size: 1024
    unified_memory: false
    compiler: true
    opencl_c_versions: ["1.0", "1.1", "1.2", "3.0"]
    extensions: [cl_khr_3d_image_writes, cl_khr_byte_addressable_store, cl_khr_device_uuid, cl_khr_external_memory, cl_khr_external_memory_opaque_fd, cl_khr_external_semaphore, cl_khr_external_semaphore_opaque_fd, cl_khr_fp64, cl_khr_gl_event, cl_khr_global_int32_base_atomics, cl_khr_global_int32_extended_atomics, cl_khr_icd, cl_khr_int64_base_atomics, cl_khr_int64_extended_atomics, cl_khr_local_int32_base_atomics, cl_khr_local_int32_extended_atomics, cl_khr_pci_bus_info, cl_khr_semaphore, cl_nv_compiler_options, cl_nv_copy_opts, cl_nv_create_buffer, cl_nv_device_attribute_query, cl_nv_kernel_attribute, cl_nv_pragma_unroll]
    features: ["__opencl_c_3d_image_writes", "__opencl_c_fp64", "__opencl_c_images", "__opencl_c_int64"]
    device_version: OpenCL 3.0 CUDA
    platform_version: OpenCL 3.0 CUDA 13.0.100
    profile: FULL_PROFILE
    clock_mhz: 1980
    max_group_sides: [1024, 1024, 64]
    address_bits: 64
    little_endian: true
    error_correction: true
    alignment_bytes: 512
    local_bytes: 49152
    constant_bytes: 65536
    argument_bytes: 32764
    cache_bytes: 4325376
    cache_line_bytes: 128
    float_vector_width: 1
    images: true
    max_image_2d: [32768, 32768]
    max_image_3d: [16384, 16384, 16384]
    timer_resolution_ns: 1000
  simd:
    group_size: 32
    group_sizes: [32]
    preferred_multiple: 32
  local_memory:
    banks: 32
    bank_bytes: 4
    bytes: 49152
    padding:
      float: 1
      double: 1
      float4: 1
    conflict_slowdown:
      float: 28.5
      double: 15.2
      float4: 7.8
  fp64:
    supported: true
    extension: cl_khr_fp64
  launch:
    awkward_slowdown: 77.6
    partial: false
    partial_options: null
    max_group_size: 256
    busy_wait: true
    latency_us: 20.94
    best_shape: [256, 1]
    watchdog: false
  atomics:
    int32: true
    int64: true
    int64_extension: cl_khr_int64_base_atomics
    c11: true
    c11_options: null
  fp16:
    storage: true
    arithmetic: true
    extension: cl_khr_fp16
  images:
    supported: true
  language:
    generic_address_space: true
    generic_address_space_options: null
    group_collectives: true
    group_collectives_options: null
    inline_assembly: ptx
  sub_groups:
    supported: false
    size: null
    options: null
    extension: null
  primitives:
    atomic_add_float:
      method: ptx
      speedup: 245.7
    atomic_add_double:
      method: ptx
      speedup: 116.9
    dot4:
      method: ptx
      speedup: 1.0
    group_sum:
      method: ptx
      speedup: 3.52
    options: null
  svm:
    coarse: true
    fine: false
  memory:
    caches:
    - bytes: 229376
      latency_ns: 21.8
    - bytes: 25165824
      latency_ns: 141.0
    latency_ns: 345.0
    local_gbps: 33560.0
    copy_gbps: 3011.0
    read_gbps: 3133.0
    upload_gbps: 39.67
    download_gbps: 29.92
  math:
    fma_fused: true
    rsqrt:
      ulp: 1.4
      conforms: true
      native_ulp: 1.4
      native_speedup: 0.98
    sqrt:
      ulp: 0.91
      conforms: true
      native_ulp: 0.91
      native_speedup: 0.98
    recip:
      ulp: 0.95
      conforms: true
      native_ulp: 0.95
      native_speedup: 1.15
    divide:
      ulp: 1.92
      conforms: true
      native_ulp: 1.92
      native_speedup: 1.24
    sin:
      ulp: 1.42
      conforms: true
      native_ulp: 21790.0
      native_speedup: 4.3
    cos:
      ulp: 1.42
      conforms: true
      native_ulp: 87170.0
      native_speedup: 4.54
    exp:
      ulp: 1.72
      conforms: true
      native_ulp: 7.6
      native_speedup: 1.33
    log:
      ulp: 0.84
      conforms: true
      native_ulp: 2228.0
      native_speedup: 3.3
  compute:
    fp32_gflops: 66240.0
    fp64_gflops: 33390.0
    fp16_gflops: 130400.0
    int32_gops: 33590.0
    int8_dot_gops: 132900.0
    matrix_fp16_gflops: 658300.0
  reduction:
    gbps: 3051.0
    group_size: 256
    vector: 4
    per_item: 8
  transpose:
    gbps: 2906.0
    kernel: tiled
    tile_rows: 64
    tile_columns: 64
    group_size: 256
    vector: 4
    padding: 1
    double:
      gbps: 2911.0
      kernel: tiled
      tile_rows: 64
      tile_columns: 64
      group_size: 256
      vector: 2
      padding: 1
  selftest:
    passed: true
    checks: 109
    at: "2026-12-26T16:41:54Z"
  health:
    state: ok
    at: "2026-12-26T16:41:57Z"
    by: check
    copy_gbps: 2998.0
    fp32_gflops: 65720.0
    upload_gbps: 39.14
    download_gbps: 33.13
    baseline_copy_gbps: 2996.0
    baseline_fp32_gflops: 65750.0
    baseline_upload_gbps: 39.23
    baseline_download_gbps: 32.77
  evidence:
    simd.group_size:
      source: measured
      method: lockstep
      reported: 32
      neighbours: 32
      divergence: 32
    simd.group_sizes:
      source: measured
      method: lockstep
    simd.preferred_multiple:
      source: reported
    local_memory.banks:
      source: measured
      method: stride timing
      clock: device
      lanes: 32
      misfit: 0.014
    local_memory.bank_bytes:
      source: measured
      method: stride timing
      clock: device
    local_memory.bytes:
      source: reported
    local_memory.padding.float:
      source: measured
      method: tile timing
      clock: device
      slowdown_left: 0.99
    local_memory.conflict_slowdown.float:
      source: measured
      method: timing
      clock: device
      spread: 0.0
      repeats: 9
    local_memory.padding.double:
      source: measured
      method: tile timing
      clock: device
      slowdown_left: 1.0
    local_memory.conflict_slowdown.double:
      source: measured
      method: timing
      clock: device
      spread: 0.0
      repeats: 9
    local_memory.padding.float4:
      source: measured
      method: tile timing
      clock: device
      slowdown_left: 1.0
    local_memory.conflict_slowdown.float4:
      source: measured
      method: timing
      clock: device
      spread: 0.0
      repeats: 9
    fp64.supported:
      source: measured
      method: arithmetic
      reported: true
    fp64.extension:
      source: measured
      method: arithmetic
      reported: [cl_khr_fp64]
    launch.awkward_slowdown:
      source: measured
      method: timing
      clock: device
    launch.partial:
      source: measured
      method: launch
      reason: the driver refuses the launch
      reported: false
    launch.partial_options:
      source: measured
      method: launch
      reason: no options make a partial launch work
    launch.max_group_size:
      source: measured
      method: self-test
      reported: 256
      clean_launches: 1206
      fault_rate_below: 0.0038
    launch.busy_wait:
      source: measured
      method: CPU time
      cores: 1.0
    launch.latency_us:
      source: measured
      method: timing
      clock: host
      spread: 0.087
      repeats: 2083
      until_start_us: 7.36
    launch.best_shape:
      source: measured
      method: copy timing
      clock: device
      tied: ["256x1", "128x2", "64x4"]
      cost:
        "256x1": 1.0
        "128x2": 1.0
        "64x4": 1.0
        "32x8": 1.04
        "16x16": 1.1
        "8x32": 1.18
        "4x64": 1.75
    launch.watchdog:
      source: reported
    atomics.int32:
      source: measured
      method: feature test
      reported: true
    atomics.int64:
      source: measured
      method: feature test
      reported: true
    atomics.int64_extension:
      source: measured
      method: feature test
    atomics.c11:
      source: measured
      method: feature test
      reported: false
    atomics.c11_options:
      source: measured
      method: feature test
      reason: none is needed
    fp16.storage:
      source: measured
      method: feature test
      reported: true
    fp16.arithmetic:
      source: measured
      method: feature test
      reported: false
    fp16.extension:
      source: measured
      method: feature test
    images.supported:
      source: measured
      method: feature test
      reported: true
    language.generic_address_space:
      source: measured
      method: feature test
      reported: false
    language.generic_address_space_options:
      source: measured
      method: feature test
      reason: none is needed
    language.group_collectives:
      source: measured
      method: feature test
      reported: false
    language.group_collectives_options:
      source: measured
      method: feature test
      reason: none is needed
    language.inline_assembly:
      source: measured
      method: feature test
    sub_groups.supported:
      source: measured
      method: feature test
      reason: "it does not build: implicit declaration of function 'get_sub_group_id' is invalid in OpenCL"
      reported: false
    sub_groups.size:
      source: measured
      method: feature test
      reason: the feature does not work
    sub_groups.options:
      source: measured
      method: feature test
      reason: the feature does not work
    sub_groups.extension:
      source: measured
      method: feature test
      reason: the feature does not work
    primitives.atomic_add_float.method:
      source: measured
      method: method test
      right: [ptx, portable]
    primitives.atomic_add_double.method:
      source: measured
      method: method test
      right: [ptx, portable]
    primitives.dot4.method:
      source: measured
      method: method test
      right: [ptx, portable]
    primitives.group_sum.method:
      source: measured
      method: method test
      right: [ptx, standard, serial, portable]
    primitives.options:
      source: measured
      method: method test
      reason: none is needed
    primitives.atomic_add_float.speedup:
      source: measured
      method: timing
      clock: device
      spread: 0.004
      repeats: 11
      calls_per_nanosecond: 249.1
    primitives.atomic_add_double.speedup:
      source: measured
      method: timing
      clock: device
      spread: 0.0
      repeats: 11
      calls_per_nanosecond: 138.9
    primitives.dot4.speedup:
      source: measured
      method: timing
      clock: device
      spread: 0.003
      repeats: 11
      calls_per_nanosecond: 16510.0
    primitives.group_sum.speedup:
      source: measured
      method: timing
      clock: device
      spread: 0.022
      repeats: 11
      calls_per_nanosecond: 809.7
    svm.coarse:
      source: measured
      method: feature test
      reported: true
    svm.fine:
      source: measured
      method: feature test
      reason: the driver allocates no such memory
      reported: false
    memory.caches:
      source: measured
      method: pointer chase
      clock: device
    memory.latency_ns:
      source: measured
      method: pointer chase
      clock: device
      bytes: 134217728
    memory.local_gbps:
      source: measured
      method: timing
      clock: device
      spread: 0.001
      repeats: 14
      using: float4
    memory.copy_gbps:
      source: measured
      method: timing
      clock: device
      tied: ["128 4 1", "256 4 1", "128 1 4", "256 4 4"]
      spread: 0.003
      repeats: 89
      bytes: 1879048192
    memory.read_gbps:
      source: measured
      method: timing
      clock: device
      tied: ["256 4 8", "256 4 16", "128 4 8", "256 4 32"]
      spread: 0.01
      repeats: 151
      bytes: 939524096
    memory.upload_gbps:
      source: measured
      method: timing
      clock: host
      spread: 0.114
      repeats: 315
      bytes: 67108864
    memory.download_gbps:
      source: measured
      method: timing
      clock: host
      spread: 0.242
      repeats: 214
      bytes: 67108864
    math.fma_fused:
      source: measured
      method: arithmetic
      reported: true
    math.rsqrt.ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.rsqrt.conforms:
      source: measured
      method: comparison with doubles
      limit: 2
    math.rsqrt.native_ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.rsqrt.native_speedup:
      source: measured
      method: timing
      clock: device
      spread: 0.0
      repeats: 7
    math.sqrt.ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.sqrt.conforms:
      source: measured
      method: comparison with doubles
      limit: 3
    math.sqrt.native_ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.sqrt.native_speedup:
      source: measured
      method: timing
      clock: device
      spread: 0.001
      repeats: 7
    math.recip.ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.recip.conforms:
      source: measured
      method: comparison with doubles
      limit: 2.5
    math.recip.native_ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.recip.native_speedup:
      source: measured
      method: timing
      clock: device
      spread: 0.001
      repeats: 7
    math.divide.ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.divide.conforms:
      source: measured
      method: comparison with doubles
      limit: 2.5
    math.divide.native_ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.divide.native_speedup:
      source: measured
      method: timing
      clock: device
      spread: 0.001
      repeats: 7
    math.sin.ulp:
      source: measured
      method: comparison with doubles
      range: [-3.142, 3.142]
      arguments: 65536
      absolute_error: 7.872e-08
      denormal: right
      zero: right
      infinity: right
    math.sin.conforms:
      source: measured
      method: comparison with doubles
      limit: 4
    math.sin.native_ulp:
      source: measured
      method: comparison with doubles
      range: [-3.142, 3.142]
      arguments: 65536
      absolute_error: 3.344e-07
      denormal: flushed to zero
      zero: right
      infinity: right
    math.sin.native_speedup:
      source: measured
      method: timing
      clock: device
      spread: 0.004
      repeats: 7
    math.cos.ulp:
      source: measured
      method: comparison with doubles
      range: [-3.142, 3.142]
      arguments: 65536
      absolute_error: 6.766e-08
      denormal: right
      zero: right
      infinity: right
    math.cos.conforms:
      source: measured
      method: comparison with doubles
      limit: 4
    math.cos.native_ulp:
      source: measured
      method: comparison with doubles
      range: [-3.142, 3.142]
      arguments: 65536
      absolute_error: 3.981e-07
      denormal: right
      zero: right
      infinity: right
    math.cos.native_speedup:
      source: measured
      method: timing
      clock: device
      spread: 0.002
      repeats: 7
    math.exp.ulp:
      source: measured
      method: comparison with doubles
      range: [-10.0, 10.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.exp.conforms:
      source: measured
      method: comparison with doubles
      limit: 3
    math.exp.native_ulp:
      source: measured
      method: comparison with doubles
      range: [-10.0, 10.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.exp.native_speedup:
      source: measured
      method: timing
      clock: device
      spread: 0.0
      repeats: 7
    math.log.ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      absolute_error: 5.295e-07
      denormal: right
      zero: right
      infinity: right
    math.log.conforms:
      source: measured
      method: comparison with doubles
      limit: 3
    math.log.native_ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      absolute_error: 1.796e-06
      denormal: right
      zero: right
      infinity: right
    math.log.native_speedup:
      source: measured
      method: timing
      clock: device
      spread: 0.002
      repeats: 7
    compute.fp32_gflops:
      source: measured
      method: timing
      clock: device
      spread: 0.0
      repeats: 10
      using: float
    compute.fp64_gflops:
      source: measured
      method: timing
      clock: device
      spread: 0.001
      repeats: 10
      using: double
    compute.fp16_gflops:
      source: measured
      method: timing
      clock: device
      spread: 0.0
      repeats: 10
      using: fma.rn.f16x2
    compute.int32_gops:
      source: measured
      method: timing
      clock: device
      spread: 0.0
      repeats: 10
      using: uint
    compute.int8_dot_gops:
      source: measured
      method: timing
      clock: device
      spread: 0.002
      repeats: 101
      using: ptx
    compute.matrix_fp16_gflops:
      source: measured
      method: timing
      clock: device
      spread: 0.002
      repeats: 9
      using: mma_k16
    reduction.gbps:
      source: measured
      method: timing
      clock: device
      tied: ["256 4 8", "256 4 16", "256 4 32"]
      spread: 0.011
      repeats: 149
      bytes: 939524096
    reduction.group_size:
      source: measured
      method: search
    reduction.vector:
      source: measured
      method: search
    reduction.per_item:
      source: measured
      method: search
    transpose.gbps:
      source: measured
      method: timing
      clock: device
      spread: 0.004
      repeats: 81
      bytes: 1871740928
    transpose.kernel:
      source: measured
      method: search
    transpose.tile_rows:
      source: measured
      method: search
    transpose.tile_columns:
      source: measured
      method: search
    transpose.group_size:
      source: measured
      method: search
    transpose.vector:
      source: measured
      method: search
    transpose.padding:
      source: measured
      method: search
    transpose.double.gbps:
      source: measured
      method: timing
      clock: device
      tied: [tiled 64 64 256 2 1, tiled 32 32 256 1 1, tiled 32 32 256 2 1]
      spread: 0.004
      repeats: 81
      bytes: 1871773696
    transpose.double.kernel:
      source: measured
      method: search
    transpose.double.tile_rows:
      source: measured
      method: search
    transpose.double.tile_columns:
      source: measured
      method: search
    transpose.double.group_size:
      source: measured
      method: search
    transpose.double.vector:
      source: measured
      method: search
    transpose.double.padding:
      source: measured
      method: search
  probe:
    fingerprint: "576c59605937f6cb"
    selection: c023431ddff80c1c
    records:
      first_kernel: {version: 1, inputs: "9a80336e", outcome: done, checksum: "84719785", checks: 1}
      group_limit: {version: 1, inputs: "4a44265f", outcome: done, checksum: "8f0eb9f3", checks: 1}
      simd_width: {version: 1, inputs: ae1bea82, outcome: done, checksum: f88eed6b}
      banks: {version: 1, inputs: "9a80336e", outcome: done, checksum: e36ece0e}
      self_test: {version: 1, inputs: "2d520ac9", outcome: done, checksum: "61fd66fc", checks: 65}
      atomics: {version: 1, inputs: "9a80336e", outcome: done, checksum: "9589fd37"}
      awkward_size: {version: 1, inputs: ae1bea82, outcome: done, checksum: "2416fe77"}
      fp16: {version: 1, inputs: "9a80336e", outcome: done, checksum: b2217868}
      fp64: {version: 1, inputs: "9a80336e", outcome: done, checksum: cee4a87a, checks: 31}
      images: {version: 1, inputs: "9a80336e", outcome: done, checksum: c6339df3}
      language: {version: 1, inputs: "9a80336e", outcome: done, checksum: "17971886"}
      partial_launch: {version: 1, inputs: "9a80336e", outcome: done, checksum: a0c866b6}
      sub_groups: {version: 1, inputs: "9a80336e", outcome: done, checksum: "574876e5"}
      primitives.method: {version: 1, inputs: "432ec9fb", outcome: done, checksum: "94cefcf1"}
      simd_choices: {version: 1, inputs: d80a8919, outcome: done, checksum: "84f93032"}
      svm: {version: 1, inputs: "9a80336e", outcome: done, checksum: dd20335e}
      busy_wait: {version: 1, inputs: "9a80336e", outcome: done, checksum: c6339df3}
      caches: {version: 1, inputs: "9a80336e", outcome: done, checksum: c832ac4c}
      fma: {version: 1, inputs: "69d43f61", outcome: done, checksum: c6339df3}
      latency: {version: 1, inputs: "9a80336e", outcome: done, checksum: "345dd263"}
      local_bandwidth: {version: 1, inputs: "9a80336e", outcome: done, checksum: dff115bf}
      math.rsqrt: {version: 1, inputs: "9a80336e", outcome: done, checksum: "2fc72e9d"}
      math.sqrt: {version: 1, inputs: "9a80336e", outcome: done, checksum: "9d358049"}
      math.recip: {version: 1, inputs: "9a80336e", outcome: done, checksum: af8714af}
      math.divide: {version: 1, inputs: "9a80336e", outcome: done, checksum: "5b92d2ba"}
      math.sin: {version: 1, inputs: "9a80336e", outcome: done, checksum: "09fc5858"}
      math.cos: {version: 1, inputs: "9a80336e", outcome: done, checksum: "3f12d266"}
      math.exp: {version: 1, inputs: "9a80336e", outcome: done, checksum: "3c20ea12"}
      math.log: {version: 1, inputs: "9a80336e", outcome: done, checksum: "414ac2c2"}
      padding.float: {version: 1, inputs: a28c1004, outcome: done, checksum: "14d8945a"}
      padding.double: {version: 1, inputs: "43f77257", outcome: done, checksum: "255a6453"}
      padding.float4: {version: 1, inputs: a28c1004, outcome: done, checksum: dd60b14c}
      peak.float: {version: 1, inputs: "342b8d2f", outcome: done, checksum: "0a04538e"}
      peak.double: {version: 1, inputs: "0321ac9b", outcome: done, checksum: "94493faa"}
      peak.half: {version: 1, inputs: da95c1bd, outcome: done, checksum: "05dfa7b1"}
      peak.int32: {version: 1, inputs: "342b8d2f", outcome: done, checksum: d4dac9bf}
      peak.int8: {version: 1, inputs: b0a1db8f, outcome: done, checksum: d6977545}
      peak.matrix: {version: 1, inputs: e70f63f1, outcome: done, checksum: "2e04bee8"}
      primitives.speedup: {version: 1, inputs: "4c59dbb1", outcome: done, checksum: "908e721f"}
      shapes: {version: 1, inputs: ae1bea82, outcome: done, checksum: "3c7fd872"}
      streams.copy: {version: 1, inputs: "9a80336e", outcome: done, checksum: "0bf0d082"}
      streams.read: {version: 1, inputs: "9a80336e", outcome: done, checksum: "4ff943f9"}
      streams.reduction: {version: 1, inputs: ae1bea82, outcome: done, checksum: "8eaba17e", checks: 3}
      transfers: {version: 1, inputs: "9a80336e", outcome: done, checksum: "591a9764"}
      transpose.float: {version: 1, inputs: c69912b5, outcome: done, checksum: bc6d7b33, checks: 4}
      transpose.double: {version: 1, inputs: b1b4dd72, outcome: done, checksum: ff9acefc, checks: 4}
      watchdog: {version: 1, inputs: "9a80336e", outcome: done, checksum: a8ef5e39}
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
  setup: c7a0a9949906f334
  view: "32d4e8d6118613f8"
  retry: false
- library: libnvidia-opencl.so.1
  status: ok
  reason: null
  path: /usr/local/nvidia/lib64/libnvidia-opencl.so.1
  registered_in: OCL_ICD_FILENAMES
  files:
    /lib/x86_64-linux-gnu/libc.so.6: "2129424 bytes, 1788444912000000000"
    /lib/x86_64-linux-gnu/libcrypto.so.3: "5309400 bytes, 1787055036000000000"
    /lib/x86_64-linux-gnu/libdl.so.2: "14408 bytes, 1788444912000000000"
    /lib/x86_64-linux-gnu/libm.so.6: "952616 bytes, 1788444912000000000"
    /lib/x86_64-linux-gnu/libpthread.so.0: "14408 bytes, 1788444912000000000"
    /lib/x86_64-linux-gnu/librt.so.1: "14624 bytes, 1788444912000000000"
    /usr/local/nvidia/lib64/libcuda.so.1: "96284520 bytes, 1000000000"
    /usr/local/nvidia/lib64/libnvidia-nvvm.so.4: "78111720 bytes, 1000000000"
    /usr/local/nvidia/lib64/libnvidia-opencl.so.1: "89862512 bytes, 1000000000"
    /usr/local/nvidia/lib64/libnvidia-ptxjitcompiler.so.1: "39422584 bytes, 1000000000"
  setup: "638d519cc99441dd"
  view: e9866cebe94008dc
  retry: false
machine:
  host: vm
  identity: ebff619deb35da42
  processor: "Intel(R) Xeon(R) Processor, CPUs 0-15"
  hardware:
    "0000:00:06.0": "10de:2330 nvidia 580.178.04"
  registries:
    /etc/OpenCL/vendors: e0de1ca522fdffb0
    /usr/share/OpenCL/vendors: "71857576257465c7"
    /usr/etc/OpenCL/vendors: "71857576257465c7"
    /run/opengl-driver/etc/OpenCL/vendors: "71857576257465c7"
    /opt/torch/.venv/etc/OpenCL/vendors: "71857576257465c7"
    /tmp/site/pyopencl/.libs: "71857576257465c7"
  icd_files:
    /etc/OpenCL/vendors/pocl.icd: libpocl.so.2.12.0
# End of the profile.
