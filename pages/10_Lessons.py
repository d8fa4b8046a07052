from textcls_ui.shell import frame

with frame.page("Lessons"):
    from textcls_ui.lessons import course

    course.show()
