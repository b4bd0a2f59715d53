"""Build Base, Build Army and Scout Base."""
