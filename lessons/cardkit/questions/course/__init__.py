"""The course's skills, one to a module. A module has the name of its skill."""
