from support import Sample, run, write


def sample():
    write("box.py", "def größe():\n    return 1 // 0\n")
    write("change.diff", "--- a/box.py\n+++ b/box.py\n@@ -2 +2 @@\n-    return 1\n+    return 1 // 0\n")
    trace = 'Traceback (most recent call last):\n  File "box.py", line 2, in größe\nZeroDivisionError: by zero\n'
    return Sample(["--diff", "change.diff"], run("log", "--no-save", stdin=trace).raw, 1)
