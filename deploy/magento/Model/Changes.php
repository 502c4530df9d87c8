<?php

declare(strict_types=1);

namespace Cartwire\Outbox\Model;

use Magento\Framework\Model\AbstractModel;
use WeakMap;

/** Reads Magento's commit events as Cartwire's event types. */
class Changes
{
    /**
     * A model stays "new", and keeps its original data, through every further save of the same request.
     *
     * @var WeakMap<AbstractModel, array<string, true>>
     */
    private WeakMap $told;

    public function __construct()
    {
        $this->told = new WeakMap();
    }

    /** @return array{types: string[], id: int, store: ?int} `store` is null for what belongs to no store view. */
    public function of(string $event, AbstractModel $model): array
    {
        $isNew = $model->isObjectNew() && $this->isFirst($model, 'new');
        [$types, $id, $owner] = match (substr($event, 0, -strlen('_commit_after'))) {
            'sales_order_save' => [$this->orderTypes($model, $isNew), $model->getId(), $model],
            'sales_order_shipment_save' => [$isNew ? ['order.shipped'] : [], $model->getData('order_id'), $model],
            'sales_order_creditmemo_save' => [$isNew ? ['order.refunded'] : [], $model->getData('order_id'), $model],
            'sales_order_shipment_track_save' => [['order.updated'], $model->getData('order_id'), $model->getShipment()],
            'catalog_product_save' => [[$isNew ? 'product.created' : 'product.updated'], $model->getId(), null],
            'catalog_product_delete' => [['product.deleted'], $model->getId(), null],
            'cataloginventory_stock_item_save' => [['inventory.updated'], $model->getData('product_id'), null],
            'customer_save' => [[$isNew ? 'customer.created' : 'customer.updated'], $model->getId(), $model],
            'customer_delete' => [['customer.deleted'], $model->getId(), $model],
            'customer_address_save' => [['customer.updated'], $model->getData('parent_id'), $model->getCustomer()],
        };
        return ['types' => $types, 'id' => (int) $id, 'store' => $owner ? (int) $owner->getData('store_id') : null];
    }

    /** @return string[] */
    private function orderTypes(AbstractModel $order, bool $isNew): array
    {
        $types = [$isNew ? 'order.placed' : 'order.updated'];
        $total = round((float) $order->getData('grand_total'), 4);
        $covers = fn (mixed $paid): bool => $paid !== null && round((float) $paid, 4) >= $total;
        $isPaid = $covers($order->getData('total_paid')) && !$covers($order->getOrigData('total_paid'));
        if ($isPaid && $this->isFirst($order, 'paid')) {
            $types[] = 'order.paid';
        }
        $isCancelled = $order->getData('state') === 'canceled' && $order->getOrigData('state') !== 'canceled';
        if ($isCancelled && $this->isFirst($order, 'cancelled')) {
            $types[] = 'order.cancelled';
        }
        return $types;
    }

    private function isFirst(AbstractModel $model, string $news): bool
    {
        $told = $this->told[$model] ?? [];
        $this->told[$model] = $told + [$news => true];
        return !isset($told[$news]);
    }
}
