version: v2
lint:
  use: [STANDARD, COMMENTS]
breaking:
  # A field may become optional, which changes neither the wire, the JSON nor its accessors.
  use: [FILE, FIELD_WIRE_JSON_COMPATIBLE_CARDINALITY]
  except: [FIELD_SAME_CARDINALITY]
