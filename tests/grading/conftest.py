from compilerlab.grading import isolation

isolation.PRELOADED.append("pytest")  # Each worker imports the program that started it.
