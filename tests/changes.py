"""A small project under git, to be changed."""

import subprocess
from pathlib import Path

from support import write

SHOP = {
    "shop/__init__.py": "",
    "shop/tax.py": 'RATE = 20\n\n\ndef gross(net):\n    """With tax."""\n    return net + net * RATE // 100\n\n\n'
    "def rounded(cents):\n    return cents - cents % 5\n",
    "shop/cart.py": "from shop.tax import gross\n\n\nclass Cart:\n    def __init__(self):\n        self.prices = []\n\n"
    "    def add(self, price):\n        self.prices.append(price)\n\n"
    "    def __len__(self):\n        return len(self.prices)\n\n"
    "    def due(self):\n        return gross(sum(self.prices))\n",
    "shop/labels.py": 'def label(name):\n    return "Item: " + name\n\n\ndef unused(name):\n    return name * 2\n',
    "tests/conftest.py": "import pytest\n\nfrom shop.cart import Cart\n\n\n@pytest.fixture\ndef cart():\n"
    "    cart = Cart()\n    cart.add(100)\n    return cart\n",
    "tests/test_cart.py": "def test_paying(cart):\n    assert cart.due() == 120\n\n\n"
    "def test_counting(cart):\n    assert len(cart) == 1\n",
    "tests/test_labels.py": "from shop.labels import label\nfrom shop.tax import rounded\n\n\n"
    'def test_wording():\n    assert label("tea") == "Item: tea"\n\n\n'
    "def test_coins():\n    assert rounded(13) == 10\n",
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "README.md": "Paying is due.\n",
    ".gitignore": "__pycache__\n.pytest_cache\n",
}


def git(*words):
    identity = "-c", "user.name=t", "-c", "user.email=t@example.com"
    return subprocess.run(["git", *identity, *words], check=True, capture_output=True).stdout


def commit(files):
    for path, text in files.items():
        write(path, text)
    git("init", "-q")
    git("add", ".")
    git("commit", "-qm", "start")


def edit(path, old, new):
    text = Path(path).read_bytes().decode()
    assert old in text
    write(path, text.replace(old, new, 1))
