# For `make lint`. These are the recommended rules, with every warning made an error.
extends:
  - recommended-strict
telemetry: off
rules:
  # Two downloads on a signing link only ever answer with a redirect. A test in internal/api holds that every operation has a 2xx or a 302.
  operation-2xx-response: off
