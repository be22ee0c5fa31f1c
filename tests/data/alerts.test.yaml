rule_files: [../../data/alerts.yaml]
tests:
  # Each sick device sets off one alert, and the sound one none.
  - interval: 1m
    input_series:
      - {series: 'clinfo_plus_profile_stale{instance="node"}', values: 0x30}
      - {series: 'clinfo_plus_device_healthy{instance="node", device="sound"}', values: 1x30}
      - {series: 'clinfo_plus_health_state{instance="node", device="sound", state="busy"}', values: 1x30}
      - {series: 'clinfo_plus_device_healthy{instance="node", device="wrong"}', values: 0x30}
      - {series: 'clinfo_plus_health_state{instance="node", device="wrong", state="wrong"}', values: 1x30}
      - {series: 'clinfo_plus_device_healthy{instance="node", device="slow"}', values: 0x30}
      - {series: 'clinfo_plus_health_state{instance="node", device="slow", state="slow"}', values: 1x30}
      - {series: 'clinfo_plus_device_healthy{instance="node", device="missing"}', values: 0x30}
      - {series: 'clinfo_plus_health_state{instance="node", device="missing", state="missing"}', values: 1x30}
    alert_rule_test:
      - alertname: OpenCLDeviceWrongData
        eval_time: 1m
        exp_alerts:
          - exp_labels: {instance: node, device: wrong, state: wrong, severity: critical}
            exp_annotations: {summary: wrong on node gave wrong data}
      - alertname: OpenCLDeviceSlow
        eval_time: 1m
        exp_alerts:
          - exp_labels: {instance: node, device: slow, state: slow, severity: warning}
            exp_annotations: {summary: slow on node is slower than its baseline}
      - {alertname: OpenCLDeviceDown, eval_time: 1m, exp_alerts: []}
      - alertname: OpenCLDeviceDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {instance: node, device: missing, severity: critical}
            exp_annotations: {summary: missing on node is missing or does not work}
      - {alertname: OpenCLProfileStale, eval_time: 30m, exp_alerts: []}
  # A stale profile is one alert, and not one for each device.
  - interval: 1m
    input_series:
      - {series: 'clinfo_plus_profile_stale{instance="node"}', values: 1x30}
      - {series: 'clinfo_plus_device_healthy{instance="node", device="gpu"}', values: 0x30}
      - {series: 'clinfo_plus_driver_failed{instance="node", library="libcl.so"}', values: 1x30}
    alert_rule_test:
      - {alertname: OpenCLDeviceDown, eval_time: 20m, exp_alerts: []}
      - alertname: OpenCLProfileStale
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: node, severity: warning}
            exp_annotations: {summary: The profile of node no longer fits the machine}
      - alertname: OpenCLDriverFailed
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: node, library: libcl.so, severity: warning}
            exp_annotations: {summary: libcl.so on node has failed}
  - interval: 1m
    input_series:
      - {series: 'clinfo_plus_device_valid{instance="node", device="stays"}', values: 1x40}
      - {series: 'clinfo_plus_device_valid{instance="node", device="goes"}', values: 1x10 stale}
    alert_rule_test:
      - {alertname: OpenCLDeviceGone, eval_time: 10m, exp_alerts: []}
      - alertname: OpenCLDeviceGone
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: node, severity: warning}
            exp_annotations: {summary: node has fewer devices than a day ago}
