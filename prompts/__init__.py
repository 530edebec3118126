"""One template file a job."""
