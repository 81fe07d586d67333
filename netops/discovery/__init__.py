"""Building the inventory from one device, hop by hop through its neighbours."""
