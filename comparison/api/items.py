from typing import Any

from django.db import transaction
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from comparison.filters import ItemFilter
from comparison.items import delete_items, forget_own_shop
from comparison.models import Item, OwnShop
from sources.api.serializers import Strict
from sources.models import Provider


class AmountField(serializers.DecimalField):
    """An amount as text, with the decimals that it was given and at least two."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_digits=15, decimal_places=4, allow_null=True, **options)

    def quantize(self, value: Any) -> Any:
        return value if value.as_tuple().exponent <= -2 else round(value, 2)


class ItemSerializer(Strict, serializers.ModelSerializer):
    price = AmountField(required=False, min_value=0)
    cost = AmountField(required=False, min_value=0)
    map_price = AmountField(required=False, min_value=0, help_text="The minimum advertised price.")

    class Meta:
        model = Item
        exclude = ["price_history", "needs_matching"]


class ItemViewSet(viewsets.ModelViewSet):
    """Your own catalogue, by SKU."""

    queryset = Item.objects.order_by("id")
    serializer_class = ItemSerializer
    filterset_class = ItemFilter
    lookup_field = "sku"
    lookup_value_regex = r"[^\x00]+"

    @transaction.atomic
    def create(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        """Adds an item (201), or changes the given fields of the one with this SKU (200)."""
        sku = request.data.get("sku") if isinstance(request.data, dict) else None
        stored = (
            Item.objects.select_for_update(no_key=True).filter(sku=str(sku).strip()).first() if sku else None
        )
        serializer = ItemSerializer(stored, request.data, partial=stored is not None)
        serializer.is_valid(raise_exception=True)
        serializer.save()
        return Response(serializer.data, status.HTTP_200_OK if stored else status.HTTP_201_CREATED)

    def perform_destroy(self, item: Item) -> None:
        delete_items(Item.objects.filter(pk=item.pk))


class OwnShopSerializer(Strict):
    provider = serializers.SlugRelatedField(
        slug_field="key", queryset=Provider.objects.filter(removed_at=None)
    )

    def create(self, validated_data: dict[str, Any]) -> OwnShop:
        return OwnShop.objects.get_or_create(**validated_data)[0]


class OwnShopViewSet(
    mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet
):
    """Crawled shops that are your own. Their products become items."""

    queryset = OwnShop.objects.select_related("provider").order_by("id")
    serializer_class = OwnShopSerializer
    lookup_field = "provider__key"
    lookup_url_kwarg = "key"
    lookup_value_regex = r"[^/\x00]+"

    def perform_destroy(self, shop: OwnShop) -> None:
        forget_own_shop(shop)
