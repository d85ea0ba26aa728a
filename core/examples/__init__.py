"""Small games written the way a designer would write one."""
