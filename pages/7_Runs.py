from textcls_ui import frame

with frame.page("Runs", "Everything that you have trained: compare, repeat, hand in or delete."):
    from textcls_ui.views import run_list

    with frame.guarded():
        run_list.show()
    run_list.import_model()
