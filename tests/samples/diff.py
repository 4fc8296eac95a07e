from support import Sample, write


def sample():
    hunk = "@@ -4,2 +4,2 @@ def price_of(sku):\n     sku = sku.strip()\n-    return {0}\n+    return {0} * 100\n"
    files = (f"--- a/shop/p{number}.py\n+++ b/shop/p{number}.py\n{hunk.format(number)}" for number in range(12))
    return Sample([write("change.diff", "".join(files))])
