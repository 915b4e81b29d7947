openapi: 3.0.3
info:
  title: Gifty
  version: '1'
  description: 'Send `Authorization: Token …`. The command `gifty token` makes one.'
paths:
  /api/v1/alert-deliveries/:
    get:
      operationId: alert_deliveries_list
      description: Alerts and digests with their attempts, newest first.
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
        description: From `next`.
      - name: page_size
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 1000
          default: 100
      - in: query
        name: rule
        schema:
          type: integer
        description: A rule's id.
      - in: query
        name: state
        schema:
          type: string
          x-spec-enum-id: 99733768b07b9048
          enum:
          - delivered
          - failed
          - pending
        description: |+
          One of pending, delivered, failed.

      tags:
      - alert-deliveries
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedDeliveryList'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/alert-deliveries/{id}/:
    get:
      operationId: alert_deliveries_retrieve
      description: Alerts and digests with their attempts, newest first.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        description: A unique integer value identifying this delivery.
        required: true
      tags:
      - alert-deliveries
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Delivery'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/alert-deliveries/{id}/retry/:
    post:
      operationId: alert_deliveries_retry_create
      description: Makes a failed or waiting delivery due now. A delivered one stays
        as it is.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        description: A unique integer value identifying this delivery.
        required: true
      tags:
      - alert-deliveries
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Delivery'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/alert-rules/:
    get:
      operationId: alert_rules_list
      description: Which events to tell whom. `channel` shows *** for its secrets;
        sending that back keeps them.
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
        description: From `next`.
      - name: page_size
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 1000
          default: 100
      tags:
      - alert-rules
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedAlertRuleList'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    post:
      operationId: alert_rules_create
      description: Which events to tell whom. `channel` shows *** for its secrets;
        sending that back keeps them.
      tags:
      - alert-rules
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AlertRuleRequest'
        required: true
      security:
      - token: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AlertRule'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/alert-rules/{id}/:
    get:
      operationId: alert_rules_retrieve
      description: Which events to tell whom. `channel` shows *** for its secrets;
        sending that back keeps them.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        description: A unique integer value identifying this alert rule.
        required: true
      tags:
      - alert-rules
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AlertRule'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: alert_rules_update
      description: Which events to tell whom. `channel` shows *** for its secrets;
        sending that back keeps them.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        description: A unique integer value identifying this alert rule.
        required: true
      tags:
      - alert-rules
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AlertRuleRequest'
        required: true
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AlertRule'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: alert_rules_partial_update
      description: Which events to tell whom. `channel` shows *** for its secrets;
        sending that back keeps them.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        description: A unique integer value identifying this alert rule.
        required: true
      tags:
      - alert-rules
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedAlertRuleRequest'
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AlertRule'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: alert_rules_destroy
      description: Which events to tell whom. `channel` shows *** for its secrets;
        sending that back keeps them.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        description: A unique integer value identifying this alert rule.
        required: true
      tags:
      - alert-rules
      security:
      - token: []
      responses:
        '204':
          description: No response body
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/alert-rules/{id}/test/:
    post:
      operationId: alert_rules_test_create
      description: Sends a test message and answers with its delivery, whose `state`
        says how it went.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        description: A unique integer value identifying this alert rule.
        required: true
      tags:
      - alert-rules
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Delivery'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/changes/:
    get:
      operationId: changes_list
      description: Every change to the catalogue, oldest first. A reader that follows
        `after` misses none.
      parameters:
      - in: query
        name: after
        schema:
          type: integer
        description: The id of the last change that you have.
      - in: query
        name: kind
        schema:
          type: string
          x-spec-enum-id: ae5fd9da80b35bf7
          enum:
          - availability
          - gone
          - new
          - on_hold
          - price
          - returned
          - title
          - updated
        description: |+
          One of new, price, availability, title, updated, on_hold, gone, returned.

      - name: page_size
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 1000
          default: 100
      - in: query
        name: product
        schema:
          type: number
        description: A product's id.
      - in: query
        name: provider
        schema:
          type: string
      tags:
      - changes
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedChangeList'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/products/:
    get:
      operationId: products_list
      description: 'The catalogue: products of every status, unless filtered.'
      parameters:
      - in: query
        name: availability
        schema:
          type: string
          x-spec-enum-id: 4d8891dc87226431
          nullable: true
          enum:
          - in_stock
          - out_of_stock
          - preorder
        description: |+
          One of in_stock, out_of_stock, preorder.

      - in: query
        name: brand
        schema:
          type: string
        description: The whole brand, in any case.
      - in: query
        name: category
        schema:
          type: string
        description: The whole category, in any case.
      - in: query
        name: changed_since
        schema:
          type: string
          format: date-time
        description: An ISO 8601 date or time.
      - in: query
        name: currency
        schema:
          type: string
        description: A code such as EUR.
      - name: cursor
        in: query
        schema:
          type: string
        description: From `next`.
      - in: query
        name: gtin
        schema:
          type: string
        description: With or without leading zeros.
      - in: query
        name: id
        schema:
          type: array
          items:
            type: integer
        description: Multiple values may be separated by commas.
        explode: false
        style: form
      - in: query
        name: ordering
        schema:
          type: string
          enum:
          - -changed_at
          - -id
          - -price
          - changed_at
          - id
          - price
        description: |+
          One of id, -id, price, -price, changed_at, -changed_at.

      - name: page_size
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 1000
          default: 100
      - in: query
        name: price_max
        schema:
          type: number
        description: The highest price, in the shop's currency.
      - in: query
        name: price_min
        schema:
          type: number
        description: The least price, in the shop's currency.
      - in: query
        name: provider
        schema:
          type: string
      - in: query
        name: search
        schema:
          type: string
        description: Words in the title, brand or SKU; or a GTIN.
      - in: query
        name: source
        schema:
          type: integer
      - in: query
        name: status
        schema:
          type: string
          x-spec-enum-id: ce9814198336d11d
          enum:
          - active
          - gone
          - on_hold
        description: |+
          One of active, on_hold, gone.

      tags:
      - products
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedProductList'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/products/{id}/history/:
    get:
      operationId: products_history_retrieve
      description: The product's changes, oldest first, with its lowest, highest and
        current price.
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: query
        name: kind
        schema:
          type: string
          x-spec-enum-id: ae5fd9da80b35bf7
          enum:
          - availability
          - gone
          - new
          - on_hold
          - price
          - returned
          - title
          - updated
        description: |+
          One of new, price, availability, title, updated, on_hold, gone, returned.

      - in: query
        name: page_size
        schema:
          type: integer
      tags:
      - products
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/History'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/products/{id}/:
    get:
      operationId: products_retrieve
      description: 'The catalogue: products of every status, unless filtered.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        description: A unique integer value identifying this product.
        required: true
      tags:
      - products
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Product'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/products/{id}/offers/:
    get:
      operationId: products_offers_list
      description: This product and all others with its GTIN, lowest price first.
        The filters apply.
      parameters:
      - in: query
        name: availability
        schema:
          type: string
          x-spec-enum-id: 4d8891dc87226431
          nullable: true
          enum:
          - in_stock
          - out_of_stock
          - preorder
        description: |+
          One of in_stock, out_of_stock, preorder.

      - in: query
        name: brand
        schema:
          type: string
        description: The whole brand, in any case.
      - in: query
        name: category
        schema:
          type: string
        description: The whole category, in any case.
      - in: query
        name: changed_since
        schema:
          type: string
          format: date-time
        description: An ISO 8601 date or time.
      - in: query
        name: currency
        schema:
          type: string
        description: A code such as EUR.
      - name: cursor
        in: query
        schema:
          type: string
        description: From `next`.
      - in: query
        name: gtin
        schema:
          type: string
        description: With or without leading zeros.
      - in: path
        name: id
        schema:
          type: integer
        description: A unique integer value identifying this product.
        required: true
      - in: query
        name: id
        schema:
          type: array
          items:
            type: integer
        description: Multiple values may be separated by commas.
        explode: false
        style: form
      - in: query
        name: ordering
        schema:
          type: string
          enum:
          - -changed_at
          - -id
          - -price
          - changed_at
          - id
          - price
        description: |+
          One of id, -id, price, -price, changed_at, -changed_at.

      - name: page_size
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 1000
          default: 100
      - in: query
        name: price_max
        schema:
          type: number
        description: The highest price, in the shop's currency.
      - in: query
        name: price_min
        schema:
          type: number
        description: The least price, in the shop's currency.
      - in: query
        name: provider
        schema:
          type: string
      - in: query
        name: search
        schema:
          type: string
        description: Words in the title, brand or SKU; or a GTIN.
      - in: query
        name: source
        schema:
          type: integer
      - in: query
        name: status
        schema:
          type: string
          x-spec-enum-id: ce9814198336d11d
          enum:
          - active
          - gone
          - on_hold
        description: |+
          One of active, on_hold, gone.

      tags:
      - products
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedProductList'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/products/export/:
    get:
      operationId: products_export_retrieve
      description: All products that pass the filters, as one file.
      parameters:
      - in: query
        name: availability
        schema:
          type: string
          x-spec-enum-id: 4d8891dc87226431
          nullable: true
          enum:
          - in_stock
          - out_of_stock
          - preorder
        description: |+
          One of in_stock, out_of_stock, preorder.

      - in: query
        name: brand
        schema:
          type: string
        description: The whole brand, in any case.
      - in: query
        name: category
        schema:
          type: string
        description: The whole category, in any case.
      - in: query
        name: changed_since
        schema:
          type: string
          format: date-time
        description: An ISO 8601 date or time.
      - in: query
        name: currency
        schema:
          type: string
        description: A code such as EUR.
      - in: query
        name: format
        schema:
          type: string
          enum:
          - csv
          - jsonl
          - xlsx
          default: csv
      - in: query
        name: gtin
        schema:
          type: string
        description: With or without leading zeros.
      - in: query
        name: id
        schema:
          type: array
          items:
            type: integer
        description: Multiple values may be separated by commas.
        explode: false
        style: form
      - in: query
        name: ordering
        schema:
          type: string
          enum:
          - -changed_at
          - -id
          - -price
          - changed_at
          - id
          - price
        description: |+
          One of id, -id, price, -price, changed_at, -changed_at.

      - in: query
        name: price_max
        schema:
          type: number
        description: The highest price, in the shop's currency.
      - in: query
        name: price_min
        schema:
          type: number
        description: The least price, in the shop's currency.
      - in: query
        name: provider
        schema:
          type: string
      - in: query
        name: search
        schema:
          type: string
        description: Words in the title, brand or SKU; or a GTIN.
      - in: query
        name: source
        schema:
          type: integer
      - in: query
        name: status
        schema:
          type: string
          x-spec-enum-id: ce9814198336d11d
          enum:
          - active
          - gone
          - on_hold
        description: |+
          One of active, on_hold, gone.

      tags:
      - products
      security:
      - token: []
      responses:
        '200':
          content:
            text/csv:
              schema:
                type: string
                format: binary
            application/x-ndjson:
              schema:
                type: string
                format: binary
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/providers/:
    get:
      operationId: providers_list
      description: Shops, with their limits. `key` and `hosts` suffice to create one.
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
        description: From `next`.
      - name: page_size
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 1000
          default: 100
      tags:
      - providers
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedProviderList'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    post:
      operationId: providers_create
      description: Shops, with their limits. `key` and `hosts` suffice to create one.
      tags:
      - providers
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ProviderRequest'
        required: true
      security:
      - token: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Provider'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/providers/{key}/:
    get:
      operationId: providers_retrieve
      description: Shops, with their limits. `key` and `hosts` suffice to create one.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/\x00]+$
        required: true
      tags:
      - providers
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Provider'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: providers_update
      description: Shops, with their limits. `key` and `hosts` suffice to create one.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/\x00]+$
        required: true
      tags:
      - providers
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ProviderRequest'
        required: true
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Provider'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: providers_partial_update
      description: Shops, with their limits. `key` and `hosts` suffice to create one.
      parameters:
      - in: path
        name: key
        schema:
          type: string
          pattern: ^[^/\x00]+$
        required: true
      tags:
      - providers
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedProviderRequest'
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Provider'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/runs/:
    get:
      operationId: runs_list
      description: Passes over sources, newest first.
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
        description: From `next`.
      - name: page_size
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 1000
          default: 100
      - in: query
        name: provider
        schema:
          type: string
      - in: query
        name: reason
        schema:
          type: string
        description: Why the run was incomplete, such as blocked.
      - in: query
        name: source
        schema:
          type: integer
      - in: query
        name: state
        schema:
          type: string
          x-spec-enum-id: f4157b67ef260b16
          enum:
          - cancelled
          - complete
          - incomplete
          - queued
          - running
        description: |+
          One of queued, running, complete, incomplete, cancelled.

      tags:
      - runs
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedRunList'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/runs/{id}/:
    get:
      operationId: runs_retrieve
      description: Passes over sources, newest first.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        description: A unique integer value identifying this run.
        required: true
      tags:
      - runs
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/runs/{id}/cancel/:
    post:
      operationId: runs_cancel_create
      description: Stops the run, which keeps what it saw. A finished run stays as
        it is.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        description: A unique integer value identifying this run.
        required: true
      tags:
      - runs
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/runs/{id}/confirm/:
    post:
      operationId: runs_confirm_create
      description: Accepts a source's latest run although it was a `suspicious_result`.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        description: A unique integer value identifying this run.
        required: true
      tags:
      - runs
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/scrape:
    post:
      operationId: scrape_create
      description: Fetch and read one page on a worker, within its provider's limits.
        No product is stored.
      tags:
      - scrape
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ScrapeRequest'
        required: true
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Extraction'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/sources/:
    get:
      operationId: sources_list
      description: Addresses to keep fresh.
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
        description: From `next`.
      - in: query
        name: job_id
        schema:
          type: string
        description: Your own name for the source.
      - name: page_size
        in: query
        schema:
          type: integer
          minimum: 1
          maximum: 1000
          default: 100
      - in: query
        name: parent
        schema:
          type: integer
      - in: query
        name: provider
        schema:
          type: string
      - in: query
        name: site_key
        schema:
          type: string
      - in: query
        name: status
        schema:
          type: string
          x-spec-enum-id: a42020be3f07f038
          enum:
          - active
          - backlog
          - broken
          - paused
        description: |+
          One of active, paused, backlog, broken.

      - in: query
        name: type
        schema:
          type: string
          x-spec-enum-id: de1c7ea470cb4828
          enum:
          - auto
          - feed
          - hub
          - list
          - product
          - sitemap
        description: |+
          One of auto, hub, list, product, sitemap, feed.

      tags:
      - sources
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedSourceList'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    post:
      operationId: sources_create
      description: '`url` suffices, and the source is due at once. An address that
        is already a source answers 200.'
      tags:
      - sources
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SourceRequest'
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Source'
          description: ''
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Source'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/sources/{id}/:
    get:
      operationId: sources_retrieve
      description: Addresses to keep fresh.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        description: A unique integer value identifying this source.
        required: true
      tags:
      - sources
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Source'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: sources_update
      description: Addresses to keep fresh.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        description: A unique integer value identifying this source.
        required: true
      tags:
      - sources
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SourceRequest'
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Source'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: sources_partial_update
      description: Addresses to keep fresh.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        description: A unique integer value identifying this source.
        required: true
      tags:
      - sources
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedSourceRequest'
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Source'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: sources_destroy
      description: Addresses to keep fresh.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        description: A unique integer value identifying this source.
        required: true
      tags:
      - sources
      security:
      - token: []
      responses:
        '204':
          description: No response body
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/sources/{id}/pause/:
    post:
      operationId: sources_pause_create
      description: Stops crawling the source. Its products stay.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        description: A unique integer value identifying this source.
        required: true
      tags:
      - sources
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Source'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/sources/{id}/resume/:
    post:
      operationId: sources_resume_create
      description: Makes a paused, backlog or broken source active.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        description: A unique integer value identifying this source.
        required: true
      tags:
      - sources
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Source'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/sources/{id}/run/:
    post:
      operationId: sources_run_create
      description: Queues a run, or answers with the unfinished one.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        description: A unique integer value identifying this source.
        required: true
      tags:
      - sources
      security:
      - token: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /internal/ingest:
    post:
      operationId: ingest_create
      description: Stores up to 1,000 products. A bad one is rejected and the rest
        are kept.
      tags:
      - ingest
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BatchRequest'
        required: true
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Ingested'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /internal/runs:
    post:
      operationId: ingest_open_run
      description: Opens a run in place of any unfinished one. Gifty no longer crawls
        the source.
      tags:
      - ingest
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RunOpeningRequest'
        required: true
      security:
      - token: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /internal/runs/{id}/abort:
    post:
      operationId: ingest_abort_run
      description: 'Ends the run as incomplete: it keeps what it sent and marks nothing
        missing.'
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - ingest
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RunAbortRequest'
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /internal/runs/{id}/complete:
    post:
      operationId: ingest_complete_run
      description: Declares that the run has sent every product, so that any other
        is missing.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - ingest
      security:
      - token: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
          description: ''
        default:
          description: An error.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
components:
  schemas:
    AlertRule:
      type: object
      description: Refuses unknown fields, so a typo cannot pass for a change. Read-only
        ones may be sent back.
      properties:
        id:
          type: integer
          readOnly: true
        name:
          type: string
          maxLength: 100
        events:
          type: array
          items:
            enum:
            - new_product
            - price_drop
            - price_rise
            - lowest_ever
            - back_in_stock
            - gone
            - provider_blocked
            - source_broken
            - suspicious_result
            - recovered
            type: string
            x-spec-enum-id: 6ac8b03b4409cf00
          description: A rule on a kind of trouble also hears of the recovery.
        enabled:
          type: boolean
        channel:
          type: string
          description: https://… for a webhook, tgram://BOT_TOKEN/CHAT_ID for Telegram,
            or an Apprise URL.
          maxLength: 2000
        channel_type:
          type: string
          readOnly: true
          description: webhook, telegram or apprise.
        secret:
          type: string
          nullable: true
          description: Signs webhooks. Left out, one is generated and shown in that
            one reply; otherwise null.
          maxLength: 200
        provider:
          type: string
          description: A provider's key.
          nullable: true
        source:
          type: integer
          nullable: true
          description: The sources discovered from it count too.
        words:
          type: string
          description: 'All must be in the title, brand or SKU. A comma means or:
            blue mug, teapot.'
          maxLength: 500
        max_price:
          type: string
          format: decimal
          pattern: ^-?\d{0,11}(?:\.\d{0,4})?$
          nullable: true
          title: Price ceiling
          description: Only products that cost at most this, in the shop's currency.
        min_percent:
          type: number
          format: double
          maximum: 10000
          minimum: 0
          nullable: true
          title: Least change, %
          description: Only drops and rises of at least this percentage.
        target_price:
          type: string
          format: decimal
          pattern: ^-?\d{0,11}(?:\.\d{0,4})?$
          nullable: true
          description: Only drops and rises that reach or pass this. With a percentage,
            either is enough.
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - channel
      - channel_type
      - created_at
      - events
      - id
      - name
    AlertRuleRequest:
      type: object
      description: Refuses unknown fields, so a typo cannot pass for a change. Read-only
        ones may be sent back.
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 100
        events:
          type: array
          items:
            enum:
            - new_product
            - price_drop
            - price_rise
            - lowest_ever
            - back_in_stock
            - gone
            - provider_blocked
            - source_broken
            - suspicious_result
            - recovered
            type: string
            x-spec-enum-id: 6ac8b03b4409cf00
          description: A rule on a kind of trouble also hears of the recovery.
        enabled:
          type: boolean
        channel:
          type: string
          minLength: 1
          description: https://… for a webhook, tgram://BOT_TOKEN/CHAT_ID for Telegram,
            or an Apprise URL.
          maxLength: 2000
        secret:
          type: string
          nullable: true
          description: Signs webhooks. Left out, one is generated and shown in that
            one reply; otherwise null.
          maxLength: 200
        provider:
          type: string
          minLength: 1
          description: A provider's key.
          nullable: true
        source:
          type: integer
          nullable: true
          description: The sources discovered from it count too.
        words:
          type: string
          description: 'All must be in the title, brand or SKU. A comma means or:
            blue mug, teapot.'
          maxLength: 500
        max_price:
          type: string
          format: decimal
          pattern: ^-?\d{0,11}(?:\.\d{0,4})?$
          nullable: true
          title: Price ceiling
          description: Only products that cost at most this, in the shop's currency.
        min_percent:
          type: number
          format: double
          maximum: 10000
          minimum: 0
          nullable: true
          title: Least change, %
          description: Only drops and rises of at least this percentage.
        target_price:
          type: string
          format: decimal
          pattern: ^-?\d{0,11}(?:\.\d{0,4})?$
          nullable: true
          description: Only drops and rises that reach or pass this. With a percentage,
            either is enough.
      required:
      - channel
      - events
      - name
    Attempt:
      type: object
      properties:
        at:
          type: string
          format: date-time
          readOnly: true
        part:
          type: integer
          readOnly: true
          description: Which message of a split digest, from 1.
        ok:
          type: boolean
          readOnly: true
          nullable: true
          description: Null while it is under way, or if its worker stopped.
        seconds:
          type: number
          format: double
          readOnly: true
          nullable: true
        error:
          type: string
          readOnly: true
          nullable: true
      required:
      - at
      - error
      - ok
      - part
      - seconds
    BatchRequest:
      type: object
      description: Refuses unknown fields, so a typo cannot pass for a change. Read-only
        ones may be sent back.
      properties:
        source_id:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
        items:
          type: array
          maxItems: 1000
          items:
            type: object
          description: Products as in an extraction result; each may add its own `observed_at`.
        run_id:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
          nullable: true
        observed_at:
          type: string
          format: date-time
          nullable: true
          description: 'When they were read. Default: now.'
        kind:
          enum:
          - product
          - feed
          - list
          type: string
          x-spec-enum-id: 35aad46e4f7e1a2a
          description: 'Default: by the source''s type.'
      required:
      - items
      - source_id
    Change:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        kind:
          enum:
          - new
          - price
          - availability
          - title
          - updated
          - on_hold
          - gone
          - returned
          type: string
          x-spec-enum-id: ae5fd9da80b35bf7
          readOnly: true
        product:
          type: integer
          readOnly: true
        old:
          readOnly: true
          nullable: true
        new:
          readOnly: true
          nullable: true
        at:
          type: string
          format: date-time
          readOnly: true
        run:
          type: integer
          readOnly: true
          nullable: true
        source:
          type: integer
          readOnly: true
          nullable: true
      required:
      - at
      - id
      - kind
      - new
      - old
      - product
      - run
      - source
    Delivery:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        uid:
          type: string
          format: uuid
          readOnly: true
        rule:
          type: integer
          readOnly: true
        title:
          type: string
          readOnly: true
        test:
          type: boolean
          readOnly: true
        state:
          enum:
          - pending
          - delivered
          - failed
          type: string
          x-spec-enum-id: 99733768b07b9048
          readOnly: true
        last_error:
          type: string
          readOnly: true
          nullable: true
        created_at:
          type: string
          format: date-time
          readOnly: true
        next_attempt_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
        finished_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
        attempts:
          type: array
          items:
            $ref: '#/components/schemas/Attempt'
          readOnly: true
      required:
      - attempts
      - created_at
      - finished_at
      - id
      - last_error
      - next_attempt_at
      - rule
      - state
      - test
      - title
      - uid
    Extraction:
      type: object
      properties:
        type:
          type: string
        blocked:
          type: object
          additionalProperties: {}
          nullable: true
        error:
          type: string
          nullable: true
        next_url:
          type: string
          nullable: true
        links:
          type: array
          items:
            type: object
            additionalProperties: {}
        products:
          type: array
          items:
            type: object
            additionalProperties: {}
      required:
      - blocked
      - error
      - links
      - next_url
      - products
      - type
    History:
      type: object
      properties:
        lowest:
          type: string
          format: decimal
          readOnly: true
          nullable: true
        highest:
          type: string
          format: decimal
          readOnly: true
          nullable: true
        current:
          type: string
          format: decimal
          readOnly: true
          nullable: true
        currency:
          type: string
          readOnly: true
          nullable: true
        next:
          type: string
          format: uri
          readOnly: true
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/Change'
          readOnly: true
      required:
      - currency
      - current
      - highest
      - lowest
      - next
      - results
    Ingested:
      type: object
      properties:
        created:
          type: integer
        updated:
          type: integer
        unchanged:
          type: integer
        rejected:
          type: array
          items:
            $ref: '#/components/schemas/Rejection'
      required:
      - created
      - rejected
      - unchanged
      - updated
    PaginatedAlertRuleList:
      type: object
      required:
      - next
      - results
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/AlertRule'
    PaginatedChangeList:
      type: object
      required:
      - next
      - results
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/Change'
    PaginatedDeliveryList:
      type: object
      required:
      - next
      - results
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/Delivery'
    PaginatedProductList:
      type: object
      required:
      - next
      - results
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/Product'
    PaginatedProviderList:
      type: object
      required:
      - next
      - results
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/Provider'
    PaginatedRunList:
      type: object
      required:
      - next
      - results
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/Run'
    PaginatedSourceList:
      type: object
      required:
      - next
      - results
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/Source'
    PatchedAlertRuleRequest:
      type: object
      description: Refuses unknown fields, so a typo cannot pass for a change. Read-only
        ones may be sent back.
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 100
        events:
          type: array
          items:
            enum:
            - new_product
            - price_drop
            - price_rise
            - lowest_ever
            - back_in_stock
            - gone
            - provider_blocked
            - source_broken
            - suspicious_result
            - recovered
            type: string
            x-spec-enum-id: 6ac8b03b4409cf00
          description: A rule on a kind of trouble also hears of the recovery.
        enabled:
          type: boolean
        channel:
          type: string
          minLength: 1
          description: https://… for a webhook, tgram://BOT_TOKEN/CHAT_ID for Telegram,
            or an Apprise URL.
          maxLength: 2000
        secret:
          type: string
          nullable: true
          description: Signs webhooks. Left out, one is generated and shown in that
            one reply; otherwise null.
          maxLength: 200
        provider:
          type: string
          minLength: 1
          description: A provider's key.
          nullable: true
        source:
          type: integer
          nullable: true
          description: The sources discovered from it count too.
        words:
          type: string
          description: 'All must be in the title, brand or SKU. A comma means or:
            blue mug, teapot.'
          maxLength: 500
        max_price:
          type: string
          format: decimal
          pattern: ^-?\d{0,11}(?:\.\d{0,4})?$
          nullable: true
          title: Price ceiling
          description: Only products that cost at most this, in the shop's currency.
        min_percent:
          type: number
          format: double
          maximum: 10000
          minimum: 0
          nullable: true
          title: Least change, %
          description: Only drops and rises of at least this percentage.
        target_price:
          type: string
          format: decimal
          pattern: ^-?\d{0,11}(?:\.\d{0,4})?$
          nullable: true
          description: Only drops and rises that reach or pass this. With a percentage,
            either is enough.
    PatchedProviderRequest:
      type: object
      description: Refuses unknown fields, so a typo cannot pass for a change. Read-only
        ones may be sent back.
      properties:
        proxies:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: Passwords come back as ***; sending that back keeps them.
          maxItems: 1000
        key:
          type: string
          minLength: 1
          description: Names the shop's queue and picks its store adapter.
          pattern: ^[\w\[][\w.:\[\]-]*$
          maxLength: 260
        hosts:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: Host names, each with its port if it has one.
        paused:
          type: boolean
        rate:
          type: number
          format: double
          maximum: 100000
          minimum: 0.0001
          description: Requests a second, across all workers.
        concurrency:
          type: integer
          maximum: 100
          minimum: 1
          description: Requests in flight, across all workers.
        delay_min:
          type: number
          format: double
          maximum: 3600
          minimum: 0
          description: Least random extra pause after a request, in seconds.
        delay_max:
          type: number
          format: double
          maximum: 3600
          minimum: 0
          description: Most random extra pause after a request, in seconds.
        obey_robots:
          type: boolean
          title: Obey robots.txt
        cooldown_seconds:
          type: integer
          maximum: 604800
          minimum: 1
          description: Pause after a block; doubles while it lasts.
        cooldown_max_seconds:
          type: integer
          maximum: 2592000
          minimum: 1
        daily_quota:
          type: integer
          maximum: 2147483647
          minimum: 0
          description: Discovered sources to activate a day; the rest wait in the
            backlog.
        tier:
          enum:
          - auto
          - '1'
          - '2'
          - '3'
          - '4'
          type: string
          x-spec-enum-id: 027bdac99ce65847
        timeout:
          type: number
          format: double
          maximum: 3600
          minimum: 0.1
          description: Seconds for one fetch.
        session:
          enum:
          - run
          - page
          type: string
          x-spec-enum-id: da70b6f104052144
        user_agents:
          type: array
          items:
            type: string
            minLength: 1
            pattern: ^[\u0020-\u007e]+$
            maxLength: 500
          description: 'Used in rotation. Empty: Gifty''s own.'
        ready_selector:
          type: string
          description: The browser waits for this.
          maxLength: 500
        block_selectors:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: Selectors that only a block page matches.
        block_url_fragments:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: Parts of an address that only a block page has.
        max_scrolls:
          type: integer
          maximum: 500
          minimum: 0
          description: Scrolls and "load more" clicks on an endless list.
        default_currency:
          description: For prices that name none.
          oneOf:
          - type: string
            pattern: ^[A-Z]{3}$
            maxLength: 3
          - type: string
            maxLength: 0
        ignored_parameters:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: Query parameters that do not change a page.
        recipe:
          description: Selectors; empty means automatic.
    PatchedSourceRequest:
      type: object
      description: Refuses unknown fields, so a typo cannot pass for a change. Read-only
        ones may be sent back.
      properties:
        site_key:
          type: string
          description: 'The provider''s key. Empty: by the host.'
          maxLength: 260
        provider:
          type: string
          description: Another name for `site_key`.
          maxLength: 260
        url:
          type: string
          minLength: 1
          title: Address
          description: Required, unless a store's `query` is given.
          maxLength: 2000
        job_id:
          type: string
          description: Your own name for this source.
          maxLength: 200
        query:
          type: string
          description: Words to search the store for.
          maxLength: 200
        type:
          enum:
          - auto
          - hub
          - list
          - product
          - sitemap
          - feed
          type: string
          x-spec-enum-id: de1c7ea470cb4828
        strategy:
          enum:
          - deep
          - discovery
          - ''
          type: string
          x-spec-enum-id: 8eca026a26ce8288
          description: On a hub, discovery adds each category as a source; deep crawls
            them all in one run.
        status:
          enum:
          - active
          - paused
          - backlog
          - broken
          type: string
          x-spec-enum-id: a42020be3f07f038
        external:
          type: boolean
          description: Fed by an outside scraper and never crawled.
        priority:
          type: integer
          maximum: 100
          minimum: 1
          description: 100 goes first.
        refresh_interval:
          type: number
          format: double
          maximum: 87600
          minimum: 0.0001
          description: 'Hours between runs. Empty: daily, or weekly for discovery.'
        pinned:
          type: boolean
          description: Keep the interval from adapting.
        min_interval:
          type: number
          format: double
          maximum: 87600
          minimum: 0.0001
          nullable: true
          description: 'Hours. Empty: the refresh interval.'
        max_interval:
          type: number
          format: double
          maximum: 87600
          minimum: 0.0001
          nullable: true
          description: 'Hours. Empty: four refresh intervals.'
        cron:
          type: string
          description: 'Replaces the interval: 30 6 * * 1-5.'
          maxLength: 100
        time_zone:
          type: string
          minLength: 1
          maxLength: 64
        next_sync_at:
          type: string
          format: date-time
          title: Next run
        fetch_details:
          type: boolean
          description: Open each new or changed item's own page.
        follow_links:
          type: boolean
          description: Follow every link within the site.
        include_patterns:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: Follow only addresses that match one of these expressions.
        exclude_patterns:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: Follow no address that matches one of these.
        max_depth:
          type: integer
          maximum: 100
          minimum: 0
          description: Links to follow from the first page.
        page_budget:
          type: integer
          maximum: 100000000
          minimum: 1
          description: Most pages a run may fetch.
        max_page_age:
          type: number
          format: double
          maximum: 87600
          minimum: 0.0001
          description: Hours a product page may go unread because it looks unchanged.
        recipe:
          description: Overrides the provider's selectors.
    Product:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        provider:
          type: string
          readOnly: true
          description: The provider's key.
        status:
          enum:
          - active
          - on_hold
          - gone
          type: string
          x-spec-enum-id: ce9814198336d11d
          readOnly: true
        url:
          type: string
          readOnly: true
          title: Address
        title:
          type: string
          readOnly: true
          nullable: true
        price:
          type: string
          format: decimal
          readOnly: true
          nullable: true
        old_price:
          type: string
          format: decimal
          readOnly: true
          nullable: true
        currency:
          type: string
          readOnly: true
          nullable: true
        availability:
          enum:
          - in_stock
          - out_of_stock
          - preorder
          - null
          type: string
          x-spec-enum-id: 4d8891dc87226431
          readOnly: true
          nullable: true
        external_id:
          type: string
          readOnly: true
          nullable: true
          title: Shop's id
        sku:
          type: string
          readOnly: true
          nullable: true
        gtin:
          type: string
          readOnly: true
          nullable: true
        brand:
          type: string
          readOnly: true
          nullable: true
        image_url:
          type: string
          readOnly: true
          nullable: true
        category:
          type: string
          readOnly: true
          nullable: true
        description:
          type: string
          readOnly: true
          nullable: true
        specs:
          type: object
          additionalProperties:
            type: string
          readOnly: true
        rating:
          type: number
          format: double
          readOnly: true
          nullable: true
        review_count:
          type: integer
          readOnly: true
          nullable: true
        reviews:
          type: array
          items:
            type: object
            additionalProperties: {}
          readOnly: true
        variants:
          type: array
          items:
            type: object
            additionalProperties: {}
          readOnly: true
        base_price:
          type: string
          format: decimal
          readOnly: true
          nullable: true
          description: The price in the base currency; null without a rate.
        base_currency:
          type: string
          readOnly: true
          nullable: true
        rate_date:
          type: string
          format: date
          readOnly: true
          nullable: true
        first_seen_at:
          type: string
          format: date-time
          readOnly: true
        changed_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - availability
      - base_currency
      - base_price
      - brand
      - category
      - changed_at
      - currency
      - description
      - external_id
      - first_seen_at
      - gtin
      - id
      - image_url
      - old_price
      - price
      - provider
      - rate_date
      - rating
      - review_count
      - reviews
      - sku
      - specs
      - status
      - title
      - url
      - variants
    Provider:
      type: object
      description: Refuses unknown fields, so a typo cannot pass for a change. Read-only
        ones may be sent back.
      properties:
        proxies:
          type: array
          items:
            type: string
            maxLength: 500
          description: Passwords come back as ***; sending that back keeps them.
          maxItems: 1000
        cooldown_reason:
          type: string
          readOnly: true
          nullable: true
        last_error:
          type: string
          readOnly: true
          nullable: true
        key:
          type: string
          description: Names the shop's queue and picks its store adapter.
          pattern: ^[\w\[][\w.:\[\]-]*$
          maxLength: 260
        hosts:
          type: array
          items:
            type: string
            maxLength: 500
          description: Host names, each with its port if it has one.
        paused:
          type: boolean
        rate:
          type: number
          format: double
          maximum: 100000
          minimum: 0.0001
          description: Requests a second, across all workers.
        concurrency:
          type: integer
          maximum: 100
          minimum: 1
          description: Requests in flight, across all workers.
        delay_min:
          type: number
          format: double
          maximum: 3600
          minimum: 0
          description: Least random extra pause after a request, in seconds.
        delay_max:
          type: number
          format: double
          maximum: 3600
          minimum: 0
          description: Most random extra pause after a request, in seconds.
        obey_robots:
          type: boolean
          title: Obey robots.txt
        cooldown_seconds:
          type: integer
          maximum: 604800
          minimum: 1
          description: Pause after a block; doubles while it lasts.
        cooldown_max_seconds:
          type: integer
          maximum: 2592000
          minimum: 1
        daily_quota:
          type: integer
          maximum: 2147483647
          minimum: 0
          description: Discovered sources to activate a day; the rest wait in the
            backlog.
        tier:
          enum:
          - auto
          - '1'
          - '2'
          - '3'
          - '4'
          type: string
          x-spec-enum-id: 027bdac99ce65847
        timeout:
          type: number
          format: double
          maximum: 3600
          minimum: 0.1
          description: Seconds for one fetch.
        session:
          enum:
          - run
          - page
          type: string
          x-spec-enum-id: da70b6f104052144
        user_agents:
          type: array
          items:
            type: string
            pattern: ^[\u0020-\u007e]+$
            maxLength: 500
          description: 'Used in rotation. Empty: Gifty''s own.'
        ready_selector:
          type: string
          description: The browser waits for this.
          maxLength: 500
        block_selectors:
          type: array
          items:
            type: string
            maxLength: 500
          description: Selectors that only a block page matches.
        block_url_fragments:
          type: array
          items:
            type: string
            maxLength: 500
          description: Parts of an address that only a block page has.
        max_scrolls:
          type: integer
          maximum: 500
          minimum: 0
          description: Scrolls and "load more" clicks on an endless list.
        default_currency:
          description: For prices that name none.
          oneOf:
          - type: string
            pattern: ^[A-Z]{3}$
            maxLength: 3
          - type: string
            maxLength: 0
        ignored_parameters:
          type: array
          items:
            type: string
            maxLength: 500
          description: Query parameters that do not change a page.
        recipe:
          description: Selectors; empty means automatic.
        needs_browser:
          type: boolean
          readOnly: true
        cooldown_until:
          type: string
          format: date-time
          readOnly: true
          nullable: true
        block_streak:
          type: integer
          readOnly: true
        refusal_streak:
          type: integer
          readOnly: true
        slowdown:
          type: number
          format: double
          readOnly: true
        last_error_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
        run_count:
          type: integer
          readOnly: true
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - block_streak
      - cooldown_reason
      - cooldown_until
      - created_at
      - key
      - last_error
      - last_error_at
      - needs_browser
      - refusal_streak
      - run_count
      - slowdown
    ProviderRequest:
      type: object
      description: Refuses unknown fields, so a typo cannot pass for a change. Read-only
        ones may be sent back.
      properties:
        proxies:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: Passwords come back as ***; sending that back keeps them.
          maxItems: 1000
        key:
          type: string
          minLength: 1
          description: Names the shop's queue and picks its store adapter.
          pattern: ^[\w\[][\w.:\[\]-]*$
          maxLength: 260
        hosts:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: Host names, each with its port if it has one.
        paused:
          type: boolean
        rate:
          type: number
          format: double
          maximum: 100000
          minimum: 0.0001
          description: Requests a second, across all workers.
        concurrency:
          type: integer
          maximum: 100
          minimum: 1
          description: Requests in flight, across all workers.
        delay_min:
          type: number
          format: double
          maximum: 3600
          minimum: 0
          description: Least random extra pause after a request, in seconds.
        delay_max:
          type: number
          format: double
          maximum: 3600
          minimum: 0
          description: Most random extra pause after a request, in seconds.
        obey_robots:
          type: boolean
          title: Obey robots.txt
        cooldown_seconds:
          type: integer
          maximum: 604800
          minimum: 1
          description: Pause after a block; doubles while it lasts.
        cooldown_max_seconds:
          type: integer
          maximum: 2592000
          minimum: 1
        daily_quota:
          type: integer
          maximum: 2147483647
          minimum: 0
          description: Discovered sources to activate a day; the rest wait in the
            backlog.
        tier:
          enum:
          - auto
          - '1'
          - '2'
          - '3'
          - '4'
          type: string
          x-spec-enum-id: 027bdac99ce65847
        timeout:
          type: number
          format: double
          maximum: 3600
          minimum: 0.1
          description: Seconds for one fetch.
        session:
          enum:
          - run
          - page
          type: string
          x-spec-enum-id: da70b6f104052144
        user_agents:
          type: array
          items:
            type: string
            minLength: 1
            pattern: ^[\u0020-\u007e]+$
            maxLength: 500
          description: 'Used in rotation. Empty: Gifty''s own.'
        ready_selector:
          type: string
          description: The browser waits for this.
          maxLength: 500
        block_selectors:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: Selectors that only a block page matches.
        block_url_fragments:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: Parts of an address that only a block page has.
        max_scrolls:
          type: integer
          maximum: 500
          minimum: 0
          description: Scrolls and "load more" clicks on an endless list.
        default_currency:
          description: For prices that name none.
          oneOf:
          - type: string
            pattern: ^[A-Z]{3}$
            maxLength: 3
          - type: string
            maxLength: 0
        ignored_parameters:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: Query parameters that do not change a page.
        recipe:
          description: Selectors; empty means automatic.
      required:
      - key
    Rejection:
      type: object
      properties:
        index:
          type: integer
        reason:
          type: string
      required:
      - index
      - reason
    Run:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        source:
          type: integer
          readOnly: true
        provider:
          type: string
          readOnly: true
        state:
          enum:
          - queued
          - running
          - complete
          - incomplete
          - cancelled
          type: string
          x-spec-enum-id: f4157b67ef260b16
          readOnly: true
          default: queued
        reason:
          type: string
          readOnly: true
          nullable: true
        detail:
          type: string
          readOnly: true
          nullable: true
        external:
          type: boolean
          readOnly: true
        queued_at:
          type: string
          format: date-time
          readOnly: true
        started_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
        finished_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
        pages_fetched:
          type: integer
          readOnly: true
        pages_unchanged:
          type: integer
          readOnly: true
        pages_postponed:
          type: integer
          readOnly: true
        pages_failed:
          type: integer
          readOnly: true
        capacity_waits:
          type: integer
          readOnly: true
        last_shortage:
          type: string
          readOnly: true
          nullable: true
        sources_found:
          type: integer
          readOnly: true
        products_seen:
          type: integer
          readOnly: true
        created:
          type: integer
          readOnly: true
        updated:
          type: integer
          readOnly: true
        unchanged:
          type: integer
          readOnly: true
        missing:
          type: integer
          readOnly: true
        rejected:
          type: integer
          readOnly: true
        rejections:
          readOnly: true
      required:
      - capacity_waits
      - created
      - detail
      - external
      - finished_at
      - id
      - last_shortage
      - missing
      - pages_failed
      - pages_fetched
      - pages_postponed
      - pages_unchanged
      - products_seen
      - provider
      - queued_at
      - reason
      - rejected
      - rejections
      - source
      - sources_found
      - started_at
      - state
      - unchanged
      - updated
    RunAbortRequest:
      type: object
      description: Refuses unknown fields, so a typo cannot pass for a change. Read-only
        ones may be sent back.
      properties:
        detail:
          type: string
          description: Why.
          maxLength: 2000
    RunOpeningRequest:
      type: object
      description: Refuses unknown fields, so a typo cannot pass for a change. Read-only
        ones may be sent back.
      properties:
        source_id:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
      required:
      - source_id
    ScrapeRequest:
      type: object
      description: Refuses unknown fields, so a typo cannot pass for a change. Read-only
        ones may be sent back.
      properties:
        url:
          type: string
          minLength: 1
        tier:
          enum:
          - auto
          - '1'
          - '2'
          - '3'
          - '4'
          type: string
          x-spec-enum-id: a622dd2d6704b396
          description: The provider's, if left out.
        timeout:
          type: number
          format: double
          maximum: 300
          minimum: 0.01
          default: 30.0
          description: Seconds, queueing included.
        type:
          enum:
          - auto
          - hub
          - list
          - product
          - sitemap
          - feed
          type: string
          x-spec-enum-id: b8b9e68b7d732f92
          default: auto
      required:
      - url
    Source:
      type: object
      description: Refuses unknown fields, so a typo cannot pass for a change. Read-only
        ones may be sent back.
      properties:
        id:
          type: integer
          readOnly: true
        site_key:
          type: string
          description: 'The provider''s key. Empty: by the host.'
          maxLength: 260
        provider:
          type: string
          description: Another name for `site_key`.
          maxLength: 260
        success_rate:
          type: number
          format: double
          readOnly: true
          nullable: true
        last_state:
          type: string
          readOnly: true
          nullable: true
        last_reason:
          type: string
          readOnly: true
          nullable: true
        last_error:
          type: string
          readOnly: true
          nullable: true
        url:
          type: string
          title: Address
          description: Required, unless a store's `query` is given.
          maxLength: 2000
        job_id:
          type: string
          description: Your own name for this source.
          maxLength: 200
        query:
          type: string
          description: Words to search the store for.
          maxLength: 200
        type:
          enum:
          - auto
          - hub
          - list
          - product
          - sitemap
          - feed
          type: string
          x-spec-enum-id: de1c7ea470cb4828
        strategy:
          enum:
          - deep
          - discovery
          - ''
          type: string
          x-spec-enum-id: 8eca026a26ce8288
          description: On a hub, discovery adds each category as a source; deep crawls
            them all in one run.
        status:
          enum:
          - active
          - paused
          - backlog
          - broken
          type: string
          x-spec-enum-id: a42020be3f07f038
        external:
          type: boolean
          description: Fed by an outside scraper and never crawled.
        priority:
          type: integer
          maximum: 100
          minimum: 1
          description: 100 goes first.
        refresh_interval:
          type: number
          format: double
          maximum: 87600
          minimum: 0.0001
          description: 'Hours between runs. Empty: daily, or weekly for discovery.'
        pinned:
          type: boolean
          description: Keep the interval from adapting.
        min_interval:
          type: number
          format: double
          maximum: 87600
          minimum: 0.0001
          nullable: true
          description: 'Hours. Empty: the refresh interval.'
        max_interval:
          type: number
          format: double
          maximum: 87600
          minimum: 0.0001
          nullable: true
          description: 'Hours. Empty: four refresh intervals.'
        cron:
          type: string
          description: 'Replaces the interval: 30 6 * * 1-5.'
          maxLength: 100
        time_zone:
          type: string
          maxLength: 64
        next_sync_at:
          type: string
          format: date-time
          title: Next run
        fetch_details:
          type: boolean
          description: Open each new or changed item's own page.
        follow_links:
          type: boolean
          description: Follow every link within the site.
        include_patterns:
          type: array
          items:
            type: string
            maxLength: 500
          description: Follow only addresses that match one of these expressions.
        exclude_patterns:
          type: array
          items:
            type: string
            maxLength: 500
          description: Follow no address that matches one of these.
        max_depth:
          type: integer
          maximum: 100
          minimum: 0
          description: Links to follow from the first page.
        page_budget:
          type: integer
          maximum: 100000000
          minimum: 1
          description: Most pages a run may fetch.
        max_page_age:
          type: number
          format: double
          maximum: 87600
          minimum: 0.0001
          description: Hours a product page may go unread because it looks unchanged.
        recipe:
          description: Overrides the provider's selectors.
        whole_shop:
          type: boolean
          readOnly: true
        product_count:
          type: integer
          readOnly: true
        run_count:
          type: integer
          readOnly: true
        complete_count:
          type: integer
          readOnly: true
        failure_streak:
          type: integer
          readOnly: true
        suspicious_streak:
          type: integer
          readOnly: true
        trend:
          readOnly: true
        last_run_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
        last_ingest_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
        first_complete_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
        created_at:
          type: string
          format: date-time
          readOnly: true
        parent:
          type: integer
          readOnly: true
          nullable: true
      required:
      - complete_count
      - created_at
      - failure_streak
      - first_complete_at
      - id
      - last_error
      - last_ingest_at
      - last_reason
      - last_run_at
      - last_state
      - parent
      - product_count
      - run_count
      - success_rate
      - suspicious_streak
      - trend
      - whole_shop
    SourceRequest:
      type: object
      description: Refuses unknown fields, so a typo cannot pass for a change. Read-only
        ones may be sent back.
      properties:
        site_key:
          type: string
          description: 'The provider''s key. Empty: by the host.'
          maxLength: 260
        provider:
          type: string
          description: Another name for `site_key`.
          maxLength: 260
        url:
          type: string
          minLength: 1
          title: Address
          description: Required, unless a store's `query` is given.
          maxLength: 2000
        job_id:
          type: string
          description: Your own name for this source.
          maxLength: 200
        query:
          type: string
          description: Words to search the store for.
          maxLength: 200
        type:
          enum:
          - auto
          - hub
          - list
          - product
          - sitemap
          - feed
          type: string
          x-spec-enum-id: de1c7ea470cb4828
        strategy:
          enum:
          - deep
          - discovery
          - ''
          type: string
          x-spec-enum-id: 8eca026a26ce8288
          description: On a hub, discovery adds each category as a source; deep crawls
            them all in one run.
        status:
          enum:
          - active
          - paused
          - backlog
          - broken
          type: string
          x-spec-enum-id: a42020be3f07f038
        external:
          type: boolean
          description: Fed by an outside scraper and never crawled.
        priority:
          type: integer
          maximum: 100
          minimum: 1
          description: 100 goes first.
        refresh_interval:
          type: number
          format: double
          maximum: 87600
          minimum: 0.0001
          description: 'Hours between runs. Empty: daily, or weekly for discovery.'
        pinned:
          type: boolean
          description: Keep the interval from adapting.
        min_interval:
          type: number
          format: double
          maximum: 87600
          minimum: 0.0001
          nullable: true
          description: 'Hours. Empty: the refresh interval.'
        max_interval:
          type: number
          format: double
          maximum: 87600
          minimum: 0.0001
          nullable: true
          description: 'Hours. Empty: four refresh intervals.'
        cron:
          type: string
          description: 'Replaces the interval: 30 6 * * 1-5.'
          maxLength: 100
        time_zone:
          type: string
          minLength: 1
          maxLength: 64
        next_sync_at:
          type: string
          format: date-time
          title: Next run
        fetch_details:
          type: boolean
          description: Open each new or changed item's own page.
        follow_links:
          type: boolean
          description: Follow every link within the site.
        include_patterns:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: Follow only addresses that match one of these expressions.
        exclude_patterns:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: Follow no address that matches one of these.
        max_depth:
          type: integer
          maximum: 100
          minimum: 0
          description: Links to follow from the first page.
        page_budget:
          type: integer
          maximum: 100000000
          minimum: 1
          description: Most pages a run may fetch.
        max_page_age:
          type: number
          format: double
          maximum: 87600
          minimum: 0.0001
          description: Hours a product page may go unread because it looks unchanged.
        recipe:
          description: Overrides the provider's selectors.
    Error:
      type: object
      required:
      - code
      - detail
      properties:
        code:
          type: string
        detail:
          type: string
        fields:
          type: object
          additionalProperties:
            type: array
            items:
              type: string
        retry_after:
          type: number
          description: Seconds.
  securitySchemes:
    token:
      type: apiKey
      in: header
      name: Authorization
      description: '`Token gifty_…`'
...
