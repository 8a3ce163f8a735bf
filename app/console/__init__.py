"""The console in the browser, and recordings that it can replay."""
