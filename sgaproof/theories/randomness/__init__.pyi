from .draws import Draw as Draw
