<?php
// `php install.php NAME PASSWORD`, in the site's folder: makes the tables and the administrator, and prints a password for the API.
[, $admin_name, $admin_password] = $argv;
(new mysqli(username: 'root', socket: getenv('BENCH_SOCKET')))->query('CREATE DATABASE orchard');

define('WP_INSTALLING', true);
require './wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';
$admin = wp_install('Orchard Journal', $admin_name, "$admin_name@orchard.example", false, user_password: $admin_password)['user_id'];

update_option('show_avatars', false); // the browser would fetch them from the internet
update_option('permalink_structure', '/%postname%/'); // puts the API at /wp-json
delete_option('rewrite_rules');
echo WP_Application_Passwords::create_new_application_password($admin, ['name' => 'benchmark'])[0];
