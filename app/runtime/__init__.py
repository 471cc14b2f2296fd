"""What any program needs: settings, logs, processes, threads and progress."""
