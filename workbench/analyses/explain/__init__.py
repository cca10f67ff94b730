"""Why does an object rank where it does?"""
