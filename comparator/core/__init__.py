"""What every app needs: money, stored blobs and the base of commands."""
