"""The engines that call a service over HTTP."""
