"""Well-known games on the kit, each of which another program also plays."""
