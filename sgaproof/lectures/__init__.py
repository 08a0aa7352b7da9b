"""lectures"""
