import pytest

from tests.support.repos import Repo

SHOP = {
    "src/cart/totals.py": "def basket_total(items):\n    return round(sum(item.price for item in items))\n",
    "src/cart/coupons.py": "def apply_coupon(basket, coupon):\n    return basket.discount(coupon)\n",
    "src/auth/tokens.py": "class Session:\n    def refresh_token(self):\n        return self.renew()\n",
    "tests/test_totals.py": "def test_basket_total():\n    assert basket_total([]) == 0\n",
}


@pytest.fixture
def shop(repo: Repo) -> Repo:
    repo.commit("Open the shop", SHOP)
    return repo
