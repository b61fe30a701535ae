"""Pages and the JSON API. The rules live in the packages below this one."""
