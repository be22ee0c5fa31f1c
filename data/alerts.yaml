# Alert rules for the metrics of `clinfo-plus export prometheus`. Name this file under rule_files.
groups:
  - name: clinfo-plus
    rules:
      - alert: OpenCLDeviceWrongData
        expr: clinfo_plus_health_state{state="wrong"} == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.device }} on {{ $labels.instance }} gave wrong data"
      - alert: OpenCLDeviceDown
        expr: >
          clinfo_plus_device_healthy == 0
          unless ignoring(state) clinfo_plus_health_state{state=~"wrong|slow"}
          unless ignoring(device) clinfo_plus_profile_stale == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.device }} on {{ $labels.instance }} is missing or does not work"
      - alert: OpenCLDeviceSlow
        expr: clinfo_plus_health_state{state="slow"} == 1
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.device }} on {{ $labels.instance }} is slower than its baseline"
      # A card that has dropped off the bus also leaves the profile, at the next probe.
      - alert: OpenCLDeviceGone
        expr: >
          count without (device) (clinfo_plus_device_valid)
          < count without (device) (max_over_time(clinfo_plus_device_valid[1d]))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has fewer devices than a day ago"
      - alert: OpenCLDriverFailed
        expr: clinfo_plus_driver_failed == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.library }} on {{ $labels.instance }} has failed"
      - alert: OpenCLProfileStale
        expr: clinfo_plus_profile_stale == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The profile of {{ $labels.instance }} no longer fits the machine"
