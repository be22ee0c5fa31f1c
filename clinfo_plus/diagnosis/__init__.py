"""Why a device is missing or does not work, from evidence."""
