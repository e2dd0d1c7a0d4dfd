<?php
// A throw-away WordPress, which finds its address and its database in the environment.
define('WP_HOME', getenv('BENCH_ORIGIN'));
define('WP_SITEURL', WP_HOME);
define('DB_HOST', 'localhost:' . getenv('BENCH_SOCKET'));
define('DB_NAME', 'orchard');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_CHARSET', 'utf8mb4');
define('WP_ENVIRONMENT_TYPE', 'local'); // lets the API take a password without TLS
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
$table_prefix = 'wp_';

// Mail goes nowhere, and nothing asks for updates.
function wp_mail() {
    return true;
}
$wp_filter['admin_init'][0][] = ['accepted_args' => 0, 'function' => function () {
    remove_action('admin_init', '_maybe_update_core');
    remove_action('admin_init', '_maybe_update_plugins');
    remove_action('admin_init', '_maybe_update_themes');
}];

require_once ABSPATH . 'wp-settings.php';
