"""The engines that call a service over HTTP: a file for each, on a common `Service`."""
