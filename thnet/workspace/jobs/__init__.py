"""Work that outlives a page view: each job is a folder and a process."""
